#pragma once

#include <cstdint>
#include <span>

#include "core/geometry.hh"

namespace secondseat {

// Rows of blue, green, red and alpha bytes with no padding, as all three operating systems deliver them.
struct Pixels {
  uint8_t* data;
  int64_t width, height;

  uint8_t* row(int64_t y) const { return data + y * width * 4; }
};

// Draws `layer`, which must fit, on `canvas`. A translucent layer has premultiplied alpha.
void overlay(const Pixels& canvas, const Pixels& layer, Point at, bool translucent);

// Scales `source` down to width x height and writes it as filtered 8-bit RGB scanlines: a PNG's data before deflate.
void writePngRows(const Pixels& source, int64_t width, int64_t height, std::span<uint8_t> out);

}  // namespace secondseat
