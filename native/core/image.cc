#include "core/image.hh"

#include <cmath>
#include <cstring>
#include <vector>

#include "core/failure.hh"

namespace secondseat {
namespace {

constexpr uint8_t kFilterUp = 2;

// The source samples that one output sample covers, and the share of each.
struct Footprint {
  int64_t first;
  std::vector<float> weights;
};

std::vector<Footprint> footprints(int64_t from, int64_t to) {
  const double step = static_cast<double>(from) / to;
  std::vector<Footprint> all(to);
  for (int64_t index = 0; index < to; ++index) {
    const double start = index * step, end = std::min<double>(start + step, from);
    all[index].first = static_cast<int64_t>(start);
    for (int64_t at = all[index].first; at < end; ++at) {
      all[index].weights.push_back((std::min<double>(at + 1, end) - std::max<double>(at, start)) / step);
    }
  }
  return all;
}

// Averages by area, which keeps one-pixel lines and small text visible.
std::vector<uint8_t> shrink(const Pixels& source, int64_t width, int64_t height) {
  std::vector<uint8_t> result(width * height * 4);
  std::vector<float> sums(source.width * 4);
  const auto columns = footprints(source.width, width);
  uint8_t* out = result.data();
  for (const Footprint& rows : footprints(source.height, height)) {
    std::ranges::fill(sums, 0.0f);
    int64_t y = rows.first;
    for (const float weight : rows.weights) {
      const uint8_t* __restrict row = source.row(y++);
      float* __restrict sum = sums.data();
      for (int64_t at = 0, end = source.width * 4; at < end; ++at) sum[at] += row[at] * weight;
    }
    for (const Footprint& column : columns) {
      float pixel[4] = {0.5f, 0.5f, 0.5f, 0.5f};
      const float* sum = &sums[column.first * 4];
      for (const float weight : column.weights) {
        for (float& channel : pixel) channel += *sum++ * weight;
      }
      for (const float channel : pixel) *out++ = static_cast<uint8_t>(static_cast<int>(channel));
    }
  }
  return result;
}

void filterRow(const uint8_t* __restrict row, const uint8_t* __restrict above, int64_t width, uint8_t* __restrict out) {
  for (int64_t x = 0; x < width; ++x, row += 4, above += 4, out += 3) {
    out[0] = row[2] - above[2];
    out[1] = row[1] - above[1];
    out[2] = row[0] - above[0];
  }
}

void filterRows(const Pixels& image, uint8_t* out) {
  const std::vector<uint8_t> black(image.width * 4);
  for (int64_t y = 0; y < image.height; ++y, out += image.width * 3) {
    *out++ = kFilterUp;
    const uint8_t* above = y ? image.row(y - 1) : black.data();
    // Most rows of a user interface repeat the one above.
    if (std::memcmp(image.row(y), above, image.width * 4) == 0) {
      std::memset(out, 0, image.width * 3);
    } else {
      filterRow(image.row(y), above, image.width, out);
    }
  }
}

}  // namespace

void overlay(const Pixels& canvas, const Pixels& layer, Point at, bool translucent) {
  for (int64_t y = 0; y < layer.height; ++y) {
    uint8_t* below = canvas.row(at.y + y) + at.x * 4;
    const uint8_t* above = layer.row(y);
    for (int64_t byte = 0; byte < layer.width * 4; ++byte) {
      const int showsThrough = translucent ? 255 - above[byte | 3] : 0;
      below[byte] = above[byte] + below[byte] * showsThrough / 255;
    }
  }
}

void writePngRows(const Pixels& source, int64_t width, int64_t height, std::span<uint8_t> out) {
  if (width < 1 || height < 1 || width > source.width || height > source.height ||
      out.size() < static_cast<size_t>((width * 3 + 1) * height)) {
    throw Failure("internal_error", "The image does not fit its buffer.");
  }
  if (width == source.width && height == source.height) return filterRows(source, out.data());
  std::vector<uint8_t> smaller = shrink(source, width, height);
  filterRows({smaller.data(), width, height}, out.data());
}

}  // namespace secondseat
