#include "linux/x11/backing.hh"

#include <xcb/composite.h>
#include <xcb/damage.h>

#include <span>

namespace secondseat::x11 {
namespace {

constexpr size_t kMostKept = 16;
constexpr uint32_t kBlank = 0xff808080;

}  // namespace

Backing::Backing(const Connection& x) : x_(x) {
  if (!x.has(&xcb_composite_id) || !x.has(&xcb_damage_id)) {
    throw Failure("px_capture_unavailable", "The X server lacks the Composite or the DAMAGE extension.");
  }
  x.find(xcb_composite_query_version_reply, xcb_composite_query_version(x, 0, 4));
  x.find(xcb_damage_query_version_reply, xcb_damage_query_version(x, 1, 1));
}

std::unique_ptr<Surface> Backing::nameSurface(xcb_window_t window) const {
  const xcb_pixmap_t pixmap = xcb_generate_id(x_);
  if (!x_.succeeded(xcb_composite_name_window_pixmap_checked(x_, window, pixmap))) return nullptr;
  const int border = x_.get(xcb_get_geometry_reply, xcb_get_geometry(x_, window))->border_width;
  const Rect inner = x_.boundsOf(window);
  return std::make_unique<Surface>(
      x_, pixmap, Rect{inner.x - border, inner.y - border, inner.width + 2 * border, inner.height + 2 * border});
}

std::unique_ptr<Surface> Backing::surfaceOf(xcb_window_t window) const {
  auto surface = nameSurface(window);
  // A compositor keeps the window manager's frame, with the window in it.
  return surface ? std::move(surface) : nameSurface(x_.topLevelOf(window));
}

Region Backing::hiddenPart(xcb_window_t window, const Rect& bounds) const {
  Region hidden;
  hidden.add({0, 0, bounds.width, bounds.height});
  hidden.subtract(x_.boundsOf(x_.root()).movedBy(-bounds.x, -bounds.y));

  const auto tree = x_.get(xcb_query_tree_reply, xcb_query_tree(x_, x_.root()));
  const std::span stack(xcb_query_tree_children(tree.get()), tree->children_len);
  const auto own = std::ranges::find(stack, x_.topLevelOf(window));
  std::vector<std::pair<xcb_get_window_attributes_cookie_t, xcb_get_geometry_cookie_t>> above;
  for (auto other = own; other != stack.end(); ++other) {
    if (other != own) above.emplace_back(xcb_get_window_attributes(x_, *other), xcb_get_geometry(x_, *other));
  }
  for (const auto& [attributesCookie, geometryCookie] : above) {
    const auto attributes = x_.get(xcb_get_window_attributes_reply, attributesCookie);
    const auto geometry = x_.get(xcb_get_geometry_reply, geometryCookie);
    if (attributes->map_state != XCB_MAP_STATE_VIEWABLE || attributes->_class == XCB_WINDOW_CLASS_INPUT_ONLY) continue;
    const int borders = 2 * geometry->border_width;
    const Rect cover{geometry->x, geometry->y, geometry->width + borders, geometry->height + borders};
    hidden.add(cover.intersection(bounds).movedBy(-bounds.x, -bounds.y));
  }
  return hidden;
}

// The new pixmap starts as a copy of the screen, other windows' pixels included. Those are blanked, and the app is
// asked to draw there, before anybody else is served.
void Backing::redirect(xcb_window_t window, const Region& hidden) {
  xcb_composite_redirect_window(x_, window, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  if (hidden.empty()) return;

  const xcb_gcontext_t brush = xcb_generate_id(x_);
  const uint32_t values[] = {kBlank, XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS};
  xcb_create_gc(x_, brush, window, XCB_GC_FOREGROUND | XCB_GC_SUBWINDOW_MODE, values);
  std::vector<xcb_rectangle_t> rects;
  for (const Rect& rect : hidden.rects()) rects.emplace_back(rect.x, rect.y, rect.width, rect.height);
  xcb_poly_fill_rectangle(x_, window, brush, rects.size(), rects.data());
  xcb_free_gc(x_, brush);

  // That also wiped the backgrounds that the server had just painted, here and in every window inside this one.
  for (std::vector<xcb_window_t> windows{window}; !windows.empty();) {
    std::vector<xcb_query_tree_cookie_t> cookies;
    for (const xcb_window_t inner : windows) {
      xcb_clear_area(x_, true, inner, 0, 0, 0, 0);
      cookies.push_back(xcb_query_tree(x_, inner));
    }
    windows.clear();
    for (const auto cookie : cookies) {
      const auto tree = x_.get(xcb_query_tree_reply, cookie);
      const xcb_window_t* children = xcb_query_tree_children(tree.get());
      windows.insert(windows.end(), children, children + tree->children_len);
    }
  }
}

void Backing::release(std::list<Kept>::iterator kept) {
  xcb_composite_unredirect_window(x_, kept->window, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  kept_.erase(kept);
}

bool Backing::awaitDrawing(uint32_t damage, Region undrawn, Instant deadline) const {
  const uint8_t damageNotify = xcb_get_extension_data(x_, &xcb_damage_id)->first_event + XCB_DAMAGE_NOTIFY;
  while (!undrawn.empty()) {
    const auto event = x_.nextEvent(deadline);
    if (!event) return false;
    const auto* drawn = reinterpret_cast<const xcb_damage_notify_event_t*>(event.get());
    if (event->response_type != damageNotify || drawn->damage != damage) continue;
    undrawn.subtract({drawn->area.x, drawn->area.y, drawn->area.width, drawn->area.height});
  }
  return true;
}

bool Backing::prepare(xcb_window_t window, Instant deadline) {
  Region hidden;
  const xcb_damage_damage_t damage = xcb_generate_id(x_);
  {
    const ServerGrab grab(x_);
    if (!x_.isViewable(window)) throw Failure("px_capture_unavailable", "The window is not showing.");
    const Rect bounds = x_.boundsOf(window);
    if (const auto kept = std::ranges::find(kept_, window, &Kept::window); kept != kept_.end()) {
      kept_.splice(kept_.begin(), kept_, kept);
      if (kept->width == bounds.width && kept->height == bounds.height && nameSurface(window)) return true;
      release(kept);
    }
    if (surfaceOf(window)) return true;

    hidden = hiddenPart(window, bounds);
    redirect(window, hidden);
    kept_.push_front({window, bounds.width, bounds.height});
    if (kept_.size() > kMostKept) release(std::prev(kept_.end()));
    if (hidden.empty()) return true;
    xcb_damage_create(x_, damage, window, XCB_DAMAGE_REPORT_LEVEL_RAW_RECTANGLES);
    x_.sync();
    x_.discardEvents();  // A new damage object reports the whole window.
  }
  const bool drawn = awaitDrawing(damage, std::move(hidden), deadline);
  xcb_damage_destroy(x_, damage);
  xcb_flush(x_);
  return drawn;
}

}  // namespace secondseat::x11
