#pragma once

#include <list>

#include "core/region.hh"
#include "linux/x11/connection.hh"

namespace secondseat::x11 {

// A window's own pixels, wherever it is in the stack.
class Surface {
 public:
  Surface(const Connection& x, xcb_pixmap_t pixmap, Rect bounds) : x_(x), pixmap_(pixmap), bounds_(bounds) {}
  ~Surface() { xcb_free_pixmap(x_, pixmap_); }
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;

  xcb_pixmap_t pixmap() const { return pixmap_; }
  // Where the pixmap lies on the screen.
  const Rect& bounds() const { return bounds_; }

 private:
  const Connection& x_;
  xcb_pixmap_t pixmap_;
  Rect bounds_;
};

// Without a compositor the covered part of a window exists nowhere. This has the server keep windows in pixmaps of
// their own, which changes nothing on the screen and ends with the connection.
class Backing {
 public:
  explicit Backing(const Connection& x);

  // Starts to keep the window, and waits for its app to draw what was hidden. False if some of that is still blank.
  bool prepare(xcb_window_t window, Instant deadline);
  std::unique_ptr<Surface> surfaceOf(xcb_window_t window) const;

 private:
  struct Kept {
    xcb_window_t window;
    int64_t width, height;
  };

  std::unique_ptr<Surface> nameSurface(xcb_window_t window) const;
  Region hiddenPart(xcb_window_t window, const Rect& bounds) const;
  void redirect(xcb_window_t window, const Region& hidden);
  void release(std::list<Kept>::iterator kept);
  bool awaitDrawing(uint32_t damage, Region undrawn, Instant deadline) const;

  const Connection& x_;
  std::list<Kept> kept_;  // Most recently used first.
};

}  // namespace secondseat::x11
