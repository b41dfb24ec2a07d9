#include "linux/x11/seat.hh"

#include <xcb/shape.h>
#include <xcb/xinput.h>

namespace secondseat::x11 {

Seat::Seat(const DisplayAddress& display)
    : x_(display, {&xcb_input_id, &xcb_test_id, &xcb_xkb_id, &xcb_shape_id}),
      feeder_(std::make_unique<XTestFeeder>(x_)) {
  x_.find(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(x_, 2, 2));
  x_.find(xcb_xkb_use_extension_reply, xcb_xkb_use_extension(x_, 1, 0));
}

void Seat::use(const Master& master) {
  // If this failed unnoticed, everything that follows would be done with the person's devices.
  if (!x_.succeeded(xcb_input_xi_set_client_pointer_checked(x_, XCB_NONE, master.pointer))) {
    throw Failure("display_unavailable", "The seat's devices were removed.");
  }
  if (layout_ && master.pointer == master_.pointer) return;
  master_ = master;
  layout_.emplace(x_, master);
}

size_t Seat::removeIdleSeats() {
  const ServerGrab serverGrab(x_);
  const std::vector<Master> idle = idleMasters(x_);
  for (const Master& master : idle) removeMaster(x_, master);
  return idle.size();
}

Point Seat::locate(const Burst& burst, const Rect& bounds) const {
  if (!x_.isViewable(burst.window)) throw Failure("window_minimized", "The window is not showing.");
  const Point at{bounds.x + burst.point->x, bounds.y + burst.point->y};
  if (!x_.boundsOf(x_.root()).contains(at)) {
    throw Failure("point_outside_window", "That part of the window is off the screen.");
  }
  return at;
}

std::vector<xcb_window_t> Seat::receivers(const Burst& burst) const {
  std::vector<xcb_window_t> windows{x_.topLevelOf(burst.window)};
  windows.insert(windows.end(), burst.popups.begin(), burst.popups.end());
  return windows;
}

xcb_window_t Seat::receiverAt(const Burst& burst, const Rect& bounds, Point at, size_t index) const {
  if (index > 0) return burst.popups[index - 1];
  if (!bounds.contains(at)) throw Failure("point_outside_window", "The point is outside the window.");
  return burst.window;
}

void Seat::restoreLocks(const Burst& burst, const Held& before) {
  if (std::ranges::count(burst.steps, Step::kLock, &Step::kind))
    lockKeyboard(before.lockedModifiers, before.lockedGroup);
}

void Seat::grab(uint16_t device, xcb_window_t window, uint8_t mode, uint32_t eventMask) {
  // It fails while the app holds the device, for a menu or a drag. The window manager then sees nothing anyway.
  xcb_discard_reply(x_, xcb_input_xi_grab_device(x_, window, XCB_CURRENT_TIME, XCB_NONE, device, mode,
                                                 XCB_INPUT_GRAB_MODE_22_ASYNC, false, 1, &eventMask)
                            .sequence);
}

void Seat::ungrab(uint16_t device) { xcb_input_xi_ungrab_device(x_, XCB_CURRENT_TIME, device); }

// A press caught by our own grab on the target and then replayed skips every passive grab on the windows above it,
// which is how window managers raise, focus and close windows.
void Seat::press(uint16_t device, xcb_window_t shield, uint8_t code) {
  const bool isKey = device == master_.keyboard;
  const auto allow = [&](uint8_t mode) { xcb_input_xi_allow_events(x_, XCB_CURRENT_TIME, device, mode, 0, XCB_NONE); };
  if (shield) {
    grab(device, shield, XCB_INPUT_GRAB_MODE_22_SYNC,
         isKey ? XCB_INPUT_XI_EVENT_MASK_KEY_PRESS : XCB_INPUT_XI_EVENT_MASK_BUTTON_PRESS);
    allow(XCB_INPUT_EVENT_MODE_SYNC_DEVICE);
  }
  isKey ? feeder_->key(code, true) : feeder_->button(code, true);
  if (shield) {
    allow(XCB_INPUT_EVENT_MODE_REPLAY_DEVICE);
    ungrab(device);
  }
}

void Seat::post(xcb_window_t window, uint8_t type, uint8_t keycode, uint16_t state) {
  const xcb_key_press_event_t event{
      .response_type = type, .detail = keycode, .root = x_.root(), .event = window, .state = state, .same_screen = 1};
  xcb_send_event(x_, false, window, XCB_EVENT_MASK_NO_EVENT, reinterpret_cast<const char*>(&event));
}

void Seat::lockKeyboard(uint8_t modifiers, uint8_t group) {
  xcb_xkb_latch_lock_state(x_, XCB_XKB_ID_USE_CORE_KBD, 0xff, modifiers, true, group, 0, false, 0);
}

void Seat::play(const Burst& burst, const Rect& bounds, xcb_window_t shield) {
  for (const auto& [kind, a, b] : burst.steps) {
    switch (kind) {
      case Step::kMove:
        feeder_->move({bounds.x + a, bounds.y + b});
        break;
      case Step::kButton:
        b ? press(master_.pointer, shield, a) : feeder_->button(a, false);
        break;
      case Step::kKey:
        feeder_->key(a, b);
        break;
      case Step::kGuardedKey:
        press(master_.keyboard, shield, a);
        break;
      case Step::kLock:
        lockKeyboard(a, b);
        break;
      case Step::kPostedPress:
      case Step::kPostedRelease:
        post(burst.window, kind == Step::kPostedPress ? XCB_KEY_PRESS : XCB_KEY_RELEASE, a, b);
        break;
      case Step::kHoldFocus:
        grab(master_.keyboard, burst.window, XCB_INPUT_GRAB_MODE_22_ASYNC, 0);
        break;
    }
  }
}

}  // namespace secondseat::x11
