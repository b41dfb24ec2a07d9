#include "linux/x11/opening.hh"

#include <xcb/shape.h>

namespace secondseat::x11 {
namespace {

constexpr size_t kMostCovers = 100;

xcb_translate_coordinates_cookie_t hitTest(const Connection& x, Point at) {
  return xcb_translate_coordinates(x, x.root(), x.root(), at.x, at.y);
}

}  // namespace

xcb_window_t topLevelAt(const Connection& x, Point at) {
  return x.get(xcb_translate_coordinates_reply, hitTest(x, at))->child;
}

Opening::Opening(const Connection& x, Point at, std::span<const xcb_window_t> topLevels) : x_(x) {
  while (covers_.size() < kMostCovers) {
    open();
    const auto cookie = hitTest(x, at);
    close();
    const xcb_window_t hit = x.get(xcb_translate_coordinates_reply, cookie)->child;
    reachedIndex_ = std::ranges::find(topLevels, hit) - topLevels.begin();
    if (reachedIndex_ < topLevels.size()) return;
    if (hit == XCB_NONE) break;
    covers_.push_back(describe(hit, at));
  }
  throw Failure("target_occluded", "The window takes no input at that point.");
}

Opening::Cover Opening::describe(xcb_window_t window, Point at) const {
  const auto geometry = x_.get(xcb_get_geometry_reply, xcb_get_geometry(x_, window));
  const auto reply = x_.get(xcb_shape_get_rectangles_reply, xcb_shape_get_rectangles(x_, window, XCB_SHAPE_SK_INPUT));
  const xcb_rectangle_t* rects = xcb_shape_get_rectangles_rectangles(reply.get());
  const int border = geometry->border_width;
  // A window with no shape of its own reports one rectangle that covers it, and must keep following its size.
  const bool plain = reply->rectangles_len == 1 && rects->x == -border && rects->y == -border &&
                     rects->width >= geometry->width && rects->width <= geometry->width + 2 * border &&
                     rects->height >= geometry->height && rects->height <= geometry->height + 2 * border;
  const xcb_rectangle_t hole{static_cast<int16_t>(at.x - geometry->x - border),
                             static_cast<int16_t>(at.y - geometry->y - border), 1, 1};
  return {window, hole, !plain, {rects, rects + reply->rectangles_len}};
}

void Opening::open() const {
  for (const Cover& cover : covers_) {
    xcb_shape_rectangles(x_, XCB_SHAPE_SO_SUBTRACT, XCB_SHAPE_SK_INPUT, XCB_CLIP_ORDERING_UNSORTED, cover.window, 0, 0,
                         1, &cover.hole);
  }
}

void Opening::close() const {
  for (const Cover& cover : covers_) {
    if (cover.shaped) {
      xcb_shape_rectangles(x_, XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, XCB_CLIP_ORDERING_UNSORTED, cover.window, 0, 0,
                           cover.shape.size(), cover.shape.data());
    } else {
      xcb_shape_mask(x_, XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, cover.window, 0, 0, XCB_NONE);
    }
  }
}

}  // namespace secondseat::x11
