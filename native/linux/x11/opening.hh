#pragma once

#include <span>

#include "linux/x11/connection.hh"

namespace secondseat::x11 {

// The way down to a window at one point of the screen: a one-pixel hole in the input shape of each window above it.
// Nothing is drawn differently. Use it under a server grab, and send open() and close() in one write, so that no
// hole outlives a process that is killed.
class Opening {
 public:
  // Stops at the first of `topLevels` that lies under the point. Throws target_occluded if none can be reached.
  Opening(const Connection& x, Point at, std::span<const xcb_window_t> topLevels);

  size_t reachedIndex() const { return reachedIndex_; }
  bool isCovered() const { return !covers_.empty(); }
  void open() const;
  void close() const;

 private:
  struct Cover {
    xcb_window_t window;
    xcb_rectangle_t hole;
    bool shaped;
    std::vector<xcb_rectangle_t> shape;
  };

  Cover describe(xcb_window_t window, Point at) const;

  const Connection& x_;
  std::vector<Cover> covers_;
  size_t reachedIndex_ = 0;
};

// The child of the root that takes input at a point, or XCB_NONE where the root itself does.
xcb_window_t topLevelAt(const Connection& x, Point at);

}  // namespace secondseat::x11
