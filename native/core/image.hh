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

// What is kept of the last picture of this size, in memory that JavaScript owns.
struct Frame {
  int64_t width, height, bandHeight;
  bool fresh;                  // Nothing has been kept yet.
  std::span<uint8_t> pixels;   // The last picture.
  std::span<uint8_t> rows;     // Filtered 8-bit RGB scanlines, which is a PNG's data before deflate.
  std::span<uint32_t> sums;    // The Adler-32 of each band's scanlines.
  std::span<uint8_t> changed;  // Whether each band's scanlines were written. The others' are not valid.
};

// Scales `source` down to the frame's size, and brings up to date the bands in which it differs from the last picture.
void updateFrame(const Pixels& source, const Frame& frame);

}  // namespace secondseat
