#pragma once

#include <optional>

#include "core/image.hh"
#include "linux/x11/backing.hh"

namespace secondseat::x11 {

// Reads pixels from the server, through shared memory where it is on this machine.
class Camera {
 public:
  explicit Camera(const DisplayAddress& display);

  Backing& backing();
  // `area` is relative to `window`, whose `popups` are drawn over it. The root window gives the screen as it is.
  // The pixels stay valid until the next call.
  Pixels shoot(xcb_window_t window, const Rect& area, const std::vector<xcb_window_t>& popups);
  void interrupt() const { x_.interrupt(); }

 private:
  struct Unmap {
    size_t size;
    void operator()(uint8_t* memory) const;
  };

  void reserve(size_t bytes);
  // Returns the drawable's depth.
  uint8_t read(xcb_drawable_t drawable, const Rect& area, size_t offset);

  Connection x_;
  bool shared_;
  std::optional<Backing> backing_;
  std::unique_ptr<uint8_t, Unmap> memory_{nullptr, {0}};
  uint32_t segment_ = XCB_NONE;
};

}  // namespace secondseat::x11
