#include "core/image.hh"

#include <cmath>
#include <cstring>
#include <vector>

#include "core/failure.hh"

namespace secondseat {
namespace {

constexpr uint8_t kFilterUp = 2;
constexpr int64_t kPixelsAtOnce = 32;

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

void filterPixels(const uint8_t* __restrict row, const uint8_t* __restrict above, int64_t width,
                  uint8_t* __restrict out) {
  for (int64_t x = 0; x < width; ++x, row += 4, above += 4, out += 3) {
    out[0] = row[2] - above[2];
    out[1] = row[1] - above[1];
    out[2] = row[0] - above[0];
  }
}

// Its sums have room for one row of the widest screen between calls of reduce().
class Adler32 {
 public:
  uint32_t value() const { return weighted_ << 16 | sum_; }
  void addZeros(int64_t count) { weighted_ += sum_ * count; }

  // In 16-bit terms, which the compiler turns into vector code.
  void add(const uint8_t* bytes, int16_t count) {
    int32_t sum = 0, weighted = 0;
    for (int16_t at = 0; at < count; ++at) {
      sum += bytes[at];
      weighted += static_cast<int16_t>(count - at) * static_cast<int16_t>(bytes[at]);
    }
    weighted_ += sum_ * count + weighted;
    sum_ += sum;
  }

  void reduce() {
    sum_ %= kModulus;
    weighted_ %= kModulus;
  }

 private:
  static constexpr uint64_t kModulus = 65521;
  uint64_t sum_ = 1, weighted_ = 0;
};

// Returns the checksum of what it wrote.
uint32_t filterRows(const Pixels& image, int64_t top, int64_t bottom, uint8_t* out) {
  const std::vector<uint8_t> black(top ? 0 : image.width * 4);
  std::fill_n(out, (image.width * 3 + 1) * (bottom - top), 0);
  Adler32 checksum;
  for (int64_t y = top; y < bottom; ++y) {
    checksum.add(&(*out++ = kFilterUp), 1);
    const uint8_t *row = image.row(y), *above = y ? image.row(y - 1) : black.data();
    // Most of a user interface repeats the row above, and is left as zeros.
    for (int64_t x = 0, count; x < image.width; x += count, out += count * 3) {
      count = std::min(kPixelsAtOnce, image.width - x);
      if (std::memcmp(row + x * 4, above + x * 4, count * 4) == 0) {
        checksum.addZeros(count * 3);
      } else {
        filterPixels(row + x * 4, above + x * 4, count, out);
        checksum.add(out, count * 3);
      }
    }
    checksum.reduce();
  }
  return checksum.value();
}

void updateBands(const Pixels& image, const Frame& frame) {
  const Pixels kept{frame.pixels.data(), image.width, image.height};
  // From the bottom, since a band also depends on the last row of the one above, which must still be the old one.
  for (int64_t band = std::ssize(frame.sums) - 1; band >= 0; --band) {
    const int64_t top = band * frame.bandHeight, bottom = std::min(top + frame.bandHeight, image.height);
    const int64_t first = std::max<int64_t>(top - 1, 0);
    frame.changed[band] =
        frame.fresh || std::memcmp(image.row(first), kept.row(first), image.row(bottom) - image.row(first));
    if (!frame.changed[band]) continue;
    std::copy(image.row(top), image.row(bottom), kept.row(top));
    frame.sums[band] = filterRows(image, top, bottom, &frame.rows[top * (image.width * 3 + 1)]);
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

void updateFrame(const Pixels& source, const Frame& frame) {
  const auto [width, height] = std::pair(frame.width, frame.height);
  const bool fits = width > 0 && height > 0 && width <= source.width && height <= source.height &&
                    frame.bandHeight > 0 && std::ssize(frame.pixels) >= width * height * 4 &&
                    std::ssize(frame.rows) >= (width * 3 + 1) * height &&
                    std::ssize(frame.sums) == (height + frame.bandHeight - 1) / frame.bandHeight &&
                    frame.changed.size() == frame.sums.size();
  if (!fits) throw Failure("internal_error", "The image does not fit its buffers.");
  if (width == source.width && height == source.height) return updateBands(source, frame);
  std::vector<uint8_t> smaller = shrink(source, width, height);
  updateBands({smaller.data(), width, height}, frame);
}

}  // namespace secondseat
