#include <xcb/xinput.h>

#include <utility>

#include "linux/x11/held.hh"
#include "linux/x11/opening.hh"
#include "linux/x11/seat.hh"

namespace secondseat::x11 {
namespace {

// Its keyboard has no focus window, as setting one makes window managers change the active window. Keys go to
// whatever is under its pointer instead, so keys need a point just as clicks do.
class BackgroundSeat : public Seat {
 public:
  explicit BackgroundSeat(const DisplayAddress& display) : Seat(display), catcher_(x_.createHiddenWindow()) {
    const ServerGrab serverGrab(x_);
    std::vector<Master> idle = idleMasters(x_);
    if (idle.empty()) idle.push_back(addMaster(x_));
    // Any of them may have been left in the middle of an action by a process that was killed. The last becomes ours.
    for (const Master& master : idle) {
      use(master);
      for (const xcb_window_t window : x_.readNote(master.name)) attached_ = window;
      hideCursor();
      rest();
    }
    claimMaster(x_, master_, catcher_);
    const uint32_t off = XCB_AUTO_REPEAT_MODE_OFF;
    xcb_change_keyboard_control(x_, XCB_KB_AUTO_REPEAT_MODE, &off);
    x_.sync();
  }

  void send(const Burst& burst) override {
    const ServerGrab serverGrab(x_);
    use(master_);
    const Rect bounds = x_.boundsOf(burst.window);
    if (burst.shelter) shelterPerson();
    if (burst.point) {
      sendAtPoint(burst, bounds);
    } else {
      attach(burst);
      play(burst, bounds, XCB_NONE);
    }
    x_.sync();
    x_.discardEvents();
  }

  void leave() override {
    const ServerGrab serverGrab(x_);
    use(master_);
    rest();
    x_.sync();
    x_.discardEvents();
  }

 private:
  void sendAtPoint(const Burst& burst, const Rect& bounds) {
    const Point at = locate(burst, bounds);
    withdrawCatcher();
    const Opening opening(x_, at, receivers(burst));
    const xcb_window_t receiver = receiverAt(burst, bounds, at, opening.reachedIndex());
    followPointer(burst.window);
    attach(burst);
    x_.sync();  // The buffer is empty now, so what follows leaves in one write.

    opening.open();
    // Entering under a grab does not count as the pointer crossing into the window, which some window managers
    // answer with focus. The second move is the one that the app sees.
    feeder_->move(at);
    ungrab(master_.pointer);
    feeder_->move(at);
    play(burst, bounds, receiver);
    if (opening.isCovered()) placeCatcher(at);
    opening.close();
  }

  // Some toolkits grab every pointer for a menu, but cannot take one that is already grabbed. Meanwhile the person's
  // events are queued, not lost.
  void shelterPerson() { grab(kCoreMaster.pointer, windowUnder(x_, kCoreMaster), XCB_INPUT_GRAB_MODE_22_SYNC, 0); }

  // Once the hole closes the pointer would be on the cover, so a window of our own takes that one pixel. It stays
  // there while the app may still ask where the pointer is, and keeps a drag from dropping on the cover.
  void placeCatcher(Point at) {
    const uint32_t values[] = {static_cast<uint32_t>(at.x), static_cast<uint32_t>(at.y), XCB_STACK_MODE_ABOVE};
    xcb_configure_window(x_, catcher_, XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_STACK_MODE,
                         values);
    xcb_map_window(x_, catcher_);
  }

  // Leaves the pointer grabbed, so that no window hears of it until the caller ungrabs.
  void withdrawCatcher() {
    grab(master_.pointer, x_.root(), XCB_INPUT_GRAB_MODE_22_ASYNC, 0);
    xcb_unmap_window(x_, catcher_);
  }

  // An attached app that sets the focus sets this seat's. Keys must not keep going there.
  void followPointer(xcb_window_t target) {
    const auto focus = x_.get(xcb_input_xi_get_focus_reply, xcb_input_xi_get_focus(x_, master_.keyboard))->focus;
    if (focus == XCB_INPUT_FOCUS_POINTER_ROOT || x_.isWithin(focus, target)) return;
    xcb_input_xi_set_focus(x_, XCB_INPUT_FOCUS_POINTER_ROOT, XCB_CURRENT_TIME, master_.keyboard);
  }

  void attach(const Burst& burst) {
    if (!burst.attach) return detach();
    if (attached_ == burst.window) return;
    detach();
    attached_ = burst.window;
    x_.writeNote(master_.name, {attached_});
    xcb_input_xi_set_client_pointer(x_, attached_, master_.pointer);
  }

  // The window may have closed while its app lives on, and any other window of the app names it as well.
  void detach() {
    if (!attached_) return;
    const uint32_t app = std::exchange(attached_, XCB_NONE) & ~xcb_get_setup(x_)->resource_id_mask;
    if (const xcb_window_t window = anyWindowOf(app)) xcb_input_xi_set_client_pointer(x_, window, kCoreMaster.pointer);
    x_.writeNote(master_.name, {});
  }

  xcb_window_t anyWindowOf(uint32_t app) const {
    std::vector<xcb_window_t> level{x_.root()};
    for (int depth = 0; depth < 3; ++depth) {
      std::vector<xcb_window_t> below;
      for (const xcb_window_t parent : level) {
        const auto tree = x_.get(xcb_query_tree_reply, xcb_query_tree(x_, parent));
        for (const xcb_window_t child : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
          if ((child & ~xcb_get_setup(x_)->resource_id_mask) == app) return child;
          below.push_back(child);
        }
      }
      level = std::move(below);
    }
    return XCB_NONE;
  }

  // Nothing held, no app attached, and the pointer off every app.
  void rest() {
    const Held held = queryHeld(x_, master_);
    const Point spot = parkingSpot();
    withdrawCatcher();
    for (const uint8_t button : held.buttons) feeder_->button(button, false);
    withdrawCatcher();  // The app held the pointer for as long as a button was down.
    feeder_->move(spot);
    ungrab(master_.pointer);
    if (!held.keycodes.empty()) {
      grab(master_.keyboard, x_.root(), XCB_INPUT_GRAB_MODE_22_ASYNC, 0);
      for (const uint8_t keycode : held.keycodes) feeder_->key(keycode, false);
    }
    ungrab(master_.keyboard);
    ungrab(kCoreMaster.pointer);
    detach();
  }

  // A corner with no window in it. Failing that the last pixel of the screen, where a cursor is drawn almost wholly
  // off it.
  Point parkingSpot() const {
    const Rect screen = x_.boundsOf(x_.root());
    const Point last{screen.width - 1, screen.height - 1};
    for (const Point corner : {last, Point{0, last.y}, Point{last.x, 0}, Point{0, 0}}) {
      if (topLevelAt(x_, corner) == XCB_NONE) return corner;
    }
    return last;
  }

  void hideCursor() {
    const xcb_pixmap_t blank = xcb_generate_id(x_);
    const xcb_gcontext_t black = xcb_generate_id(x_);
    const xcb_cursor_t cursor = xcb_generate_id(x_);
    const xcb_point_t pixel{};
    xcb_create_pixmap(x_, 1, blank, x_.root(), 1, 1);
    xcb_create_gc(x_, black, blank, 0, nullptr);
    xcb_poly_point(x_, XCB_COORD_MODE_ORIGIN, blank, black, 1, &pixel);
    xcb_create_cursor(x_, cursor, blank, blank, 0, 0, 0, 0, 0, 0, 0, 0);
    xcb_input_xi_change_cursor(x_, x_.root(), cursor, master_.pointer);
    xcb_free_cursor(x_, cursor);
    xcb_free_gc(x_, black);
    xcb_free_pixmap(x_, blank);
  }

  xcb_window_t catcher_;
  xcb_window_t attached_ = XCB_NONE;
};

}  // namespace

std::unique_ptr<Seat> openBackgroundSeat(const DisplayAddress& display) {
  return std::make_unique<BackgroundSeat>(display);
}

}  // namespace secondseat::x11
