#include <xcb/xinput.h>

#include "linux/x11/held.hh"
#include "linux/x11/opening.hh"
#include "linux/x11/seat.hh"

namespace secondseat::x11 {
namespace {

// Background input with no devices of its own. Keys are posted. For a click the person's pointer goes to the point
// and back within one write, so it is never seen anywhere else, and no kill can leave it there.
class BorrowedSeat : public Seat {
 public:
  explicit BorrowedSeat(const DisplayAddress& display) : Seat(display) { use(kCoreMaster); }

  void send(const Burst& burst) override {
    const ServerGrab serverGrab(x_);
    const Rect bounds = x_.boundsOf(burst.window);
    const auto touchesKeyboard = [](const Step& step) {
      return step.kind == Step::kKey || step.kind == Step::kGuardedKey || step.kind == Step::kHoldFocus;
    };
    if (std::ranges::any_of(burst.steps, touchesKeyboard)) {
      throw Failure("background_unavailable", "Without a seat, real keys would go to the person's window.");
    }
    burst.point ? sendAtPoint(burst, bounds) : play(burst, bounds, XCB_NONE);
    x_.sync();
    x_.discardEvents();
  }

  void leave() override {}

 private:
  void sendAtPoint(const Burst& burst, const Rect& bounds) {
    const Point at = locate(burst, bounds);
    const Opening opening(x_, at, receivers(burst));
    const xcb_window_t receiver = receiverAt(burst, bounds, at, opening.reachedIndex());
    const Held held = queryHeld(x_, master_);
    const xcb_window_t resting = windowUnder(x_, master_);
    // Whoever holds the pointer would get the click, unless that is the app itself, for a menu of this window.
    if (held.modifiers || !held.buttons.empty() || !(tryGrab(resting) || !burst.popups.empty())) {
      throw Failure("input_busy", "The person is holding a modifier key or a button, or has a menu open.");
    }

    // Crossings under a grab do not make a window manager move the focus.
    opening.open();
    feeder_->move(at);
    ungrab(master_.pointer);
    feeder_->move(at);
    play(burst, bounds, receiver);
    restoreLocks(burst, held);
    grab(master_.pointer, x_.root(), XCB_INPUT_GRAB_MODE_22_ASYNC, 0);
    opening.close();
    feeder_->move(held.pointer);
    ungrab(master_.pointer);
  }

  bool tryGrab(xcb_window_t window) {
    const uint32_t nothing = 0;
    const auto cookie =
        xcb_input_xi_grab_device(x_, window, XCB_CURRENT_TIME, XCB_NONE, master_.pointer, XCB_INPUT_GRAB_MODE_22_ASYNC,
                                 XCB_INPUT_GRAB_MODE_22_ASYNC, false, 1, &nothing);
    return x_.get(xcb_input_xi_grab_device_reply, cookie)->status == XCB_GRAB_STATUS_SUCCESS;
  }
};

}  // namespace

std::unique_ptr<Seat> openBorrowedSeat(const DisplayAddress& display) {
  return std::make_unique<BorrowedSeat>(display);
}

}  // namespace secondseat::x11
