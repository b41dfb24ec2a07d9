#include <utility>

#include "linux/x11/held.hh"
#include "linux/x11/opening.hh"
#include "linux/x11/seat.hh"

namespace secondseat::x11 {
namespace {

// The caller has already activated the window. A burst for the root window goes to whatever is there.
class ForegroundSeat : public Seat {
 public:
  explicit ForegroundSeat(const DisplayAddress& display) : Seat(display) { use(kCoreMaster); }

  void send(const Burst& burst) override {
    const ServerGrab serverGrab(x_);
    const Rect bounds = x_.boundsOf(burst.window);
    const Held held = queryHeld(x_, master_);
    if (!pointerWas_ && (held.modifiers || !held.buttons.empty())) {
      throw Failure("foreground_unavailable", "The person is holding a modifier key or a mouse button.");
    }
    // A press that the window manager held back would be replayed later, on whichever window is on top by then.
    xcb_window_t shield = XCB_NONE;
    if (burst.window != x_.root() && burst.point) shield = requireOnTop(burst, bounds);
    if (burst.window != x_.root() && !burst.point) requireFocus(burst.window);

    if (!pointerWas_) pointerWas_ = held.pointer;
    if (burst.point) {
      feeder_->move(locate(burst, bounds));
      moved_ = true;
    }
    play(burst, bounds, shield);
    restoreLocks(burst, held);
    for (const auto& [kind, code, down] : burst.steps) {
      if (kind != Step::kButton && kind != Step::kKey && kind != Step::kGuardedKey) continue;
      auto& pressed = kind == Step::kButton ? buttons_ : keycodes_;
      down ? pressed.push_back(code) : void(std::erase(pressed, code));
    }
    x_.sync();
    x_.discardEvents();
  }

  void leave() override {
    for (const uint8_t button : std::exchange(buttons_, {})) feeder_->button(button, false);
    for (const uint8_t keycode : std::exchange(keycodes_, {})) feeder_->key(keycode, false);
    if (std::exchange(moved_, false)) feeder_->move(*pointerWas_);
    pointerWas_.reset();
    x_.sync();
  }

 private:
  // Returns the window, or the popup of it, that is at the point.
  xcb_window_t requireOnTop(const Burst& burst, const Rect& bounds) const {
    const Point at = locate(burst, bounds);
    const std::vector<xcb_window_t> topLevels = receivers(burst);
    const auto hit = std::ranges::find(topLevels, topLevelAt(x_, at));
    if (hit == topLevels.end()) throw Failure("target_occluded", "Another window stays above that point.");
    return receiverAt(burst, bounds, at, hit - topLevels.begin());
  }

  void requireFocus(xcb_window_t window) const {
    if (!x_.isWithin(x_.get(xcb_get_input_focus_reply, xcb_get_input_focus(x_))->focus, window)) {
      throw Failure("foreground_unavailable", "The window does not have the keyboard focus.");
    }
  }

  std::optional<Point> pointerWas_;  // Set for the length of an action.
  bool moved_ = false;
  std::vector<uint8_t> buttons_, keycodes_;  // What we hold, as opposed to the person.
};

}  // namespace

std::unique_ptr<Seat> openForegroundSeat(const DisplayAddress& display) {
  return std::make_unique<ForegroundSeat>(display);
}

}  // namespace secondseat::x11
