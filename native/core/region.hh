#pragma once

#include <vector>

#include "core/geometry.hh"

namespace secondseat {

// A set of pixels, as rectangles that may overlap.
class Region {
 public:
  const std::vector<Rect>& rects() const { return rects_; }
  bool empty() const { return rects_.empty(); }

  void add(const Rect& rect) {
    if (!rect.empty()) rects_.push_back(rect);
  }

  void subtract(const Rect& hole) {
    Region rest;
    for (const Rect& rect : rects_) {
      const Rect cut = rect.intersection(hole);
      if (cut.empty()) {
        rest.add(rect);
        continue;
      }
      rest.add({rect.x, rect.y, rect.width, cut.y - rect.y});
      rest.add({rect.x, cut.bottom(), rect.width, rect.bottom() - cut.bottom()});
      rest.add({rect.x, cut.y, cut.x - rect.x, cut.height});
      rest.add({cut.right(), cut.y, rect.right() - cut.right(), cut.height});
    }
    rects_ = std::move(rest.rects_);
  }

 private:
  std::vector<Rect> rects_;
};

}  // namespace secondseat
