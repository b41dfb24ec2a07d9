#pragma once

#include <algorithm>
#include <cstdint>

namespace secondseat {

// 64 bits wide, so that no sum of the 32-bit values that apps report can overflow.
struct Point {
  int64_t x = 0, y = 0;
};

struct Rect {
  int64_t x = 0, y = 0, width = 0, height = 0;

  int64_t right() const { return x + width; }
  int64_t bottom() const { return y + height; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool contains(Point point) const { return point.x >= x && point.y >= y && point.x < right() && point.y < bottom(); }
  Rect movedBy(int64_t dx, int64_t dy) const { return {x + dx, y + dy, width, height}; }
  bool operator==(const Rect&) const = default;

  Rect intersection(const Rect& other) const {
    const int64_t left = std::max(x, other.x), top = std::max(y, other.y);
    return {left, top, std::min(right(), other.right()) - left, std::min(bottom(), other.bottom()) - top};
  }
};

}  // namespace secondseat
