#include "linux/x11/camera.hh"

#include <fcntl.h>
#include <sys/mman.h>
#include <xcb/shm.h>

#include "linux/descriptor.hh"

namespace secondseat::x11 {

void Camera::Unmap::operator()(uint8_t* memory) const { munmap(memory, size); }

Camera::Camera(const DisplayAddress& display) : x_(display, {}), shared_(x_.isLocal() && x_.has(&xcb_shm_id)) {}

Backing& Camera::backing() { return backing_ ? *backing_ : backing_.emplace(x_); }

void Camera::reserve(size_t bytes) {
  if (bytes <= memory_.get_deleter().size) return;
  const Descriptor file(memfd_create("secondseat", MFD_CLOEXEC));
  void* memory = ftruncate(file.get(), bytes) ? MAP_FAILED
                                              : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  memory_ = {static_cast<uint8_t*>(memory), {bytes}};
  if (!shared_) return;
  if (segment_) xcb_shm_detach(x_, segment_);
  segment_ = xcb_generate_id(x_);
  // xcb closes the descriptor that it is given.
  shared_ = x_.succeeded(xcb_shm_attach_fd_checked(x_, segment_, fcntl(file.get(), F_DUPFD_CLOEXEC, 0), false));
}

uint8_t Camera::read(xcb_drawable_t drawable, const Rect& area, size_t offset) {
  const auto check = [](const auto& reply) {
    if (!reply) throw Failure("stale_geometry", "The window changed size while it was being captured.");
    if (reply->depth != 24 && reply->depth != 32) {
      throw Failure("px_capture_unavailable", "Only displays with 24-bit colour can be captured.");
    }
    return reply->depth;
  };
  if (shared_) {
    return check(
        x_.find(xcb_shm_get_image_reply, xcb_shm_get_image(x_, drawable, area.x, area.y, area.width, area.height, ~0u,
                                                           XCB_IMAGE_FORMAT_Z_PIXMAP, segment_, offset)));
  }
  const auto reply = x_.find(xcb_get_image_reply, xcb_get_image(x_, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable, area.x, area.y,
                                                                area.width, area.height, ~0u));
  const uint8_t depth = check(reply);
  const int64_t bytes = std::min<int64_t>(xcb_get_image_data_length(reply.get()), area.width * area.height * 4);
  std::copy_n(xcb_get_image_data(reply.get()), bytes, memory_.get() + offset);
  return depth;
}

Pixels Camera::shoot(xcb_window_t window, const Rect& area, const std::vector<xcb_window_t>& popups) {
  if (area.empty()) throw Failure("px_capture_unavailable", "The window has no size.");
  const size_t bytes = area.width * area.height * 4;
  reserve(popups.empty() ? bytes : 2 * bytes);
  const Pixels canvas{memory_.get(), area.width, area.height};
  x_.discardEvents();
  if (window == x_.root()) {
    read(window, area, 0);
    return canvas;
  }

  const ServerGrab grab(x_);
  const Rect origin = x_.boundsOf(window);
  const Rect onScreen = area.movedBy(origin.x, origin.y);
  const auto surface = backing().surfaceOf(window);
  if (!surface) throw Failure("px_capture_unavailable", "The window is not showing.");
  read(surface->pixmap(), onScreen.movedBy(-surface->bounds().x, -surface->bounds().y), 0);

  for (const xcb_window_t popup : popups) {
    if (!x_.find(xcb_get_geometry_reply, xcb_get_geometry(x_, popup))) continue;
    const auto layer = backing().surfaceOf(popup);
    const Rect part = layer ? layer->bounds().intersection(onScreen) : Rect{};
    if (part.empty()) continue;
    const uint8_t depth = read(layer->pixmap(), part.movedBy(-layer->bounds().x, -layer->bounds().y), bytes);
    overlay(canvas, {memory_.get() + bytes, part.width, part.height}, {part.x - onScreen.x, part.y - onScreen.y},
            depth == 32);
  }
  return canvas;
}

}  // namespace secondseat::x11
