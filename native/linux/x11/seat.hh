#pragma once

#include <optional>

#include "linux/x11/feeder.hh"
#include "linux/x11/held.hh"
#include "linux/x11/layout.hh"

namespace secondseat::x11 {

// Mirrored in src/platform/linux/input/steps.ts.
struct Step {
  enum Kind : int32_t {
    kMove,         // To (a, b) in the window.
    kButton,       // Button a goes down (b = 1) or up.
    kKey,          // Keycode a goes down (b = 1) or up.
    kGuardedKey,   // Keycode a goes down (b = 1), past any shortcut of the window manager or the desktop.
    kLock,         // The keyboard takes locked modifiers a and group b.
    kPostedPress,  // A synthetic event says that keycode a went down, with state b.
    kPostedRelease,
    kHoldFocus,  // The keyboard is grabbed on the window, which it takes for the focus, until the action ends.
  };
  Kind kind;
  int32_t a, b;
};

// Input that is checked and sent under one server grab, in one write.
struct Burst {
  xcb_window_t window;
  std::vector<xcb_window_t> popups;  // The window's own menus, which may take the input in its place.
  std::optional<Point> point;        // Where the pointer goes first, relative to the window.
  bool attach;                       // Whether the app's own grabs and focus calls should use this seat meanwhile.
  bool shelter;                      // Whether the person's pointer is kept from the app until the action ends.
  std::vector<Step> steps;
};

// A pointer and a keyboard to send input with.
class Seat {
 public:
  virtual ~Seat() = default;

  // Sends nothing if it throws, unless the connection was lost.
  virtual void send(const Burst& burst) = 0;
  // Ends an action: releases whatever is held, and undoes what send() left in place.
  virtual void leave() = 0;

  // Removes the pool's unowned pairs from the server, which some apps do not survive. Returns how many.
  size_t removeIdleSeats();

  Layout& layout() { return *layout_; }
  void interrupt() const { x_.interrupt(); }

 protected:
  explicit Seat(const DisplayAddress& display);

  // Makes the connection, and so the feeder, drive this pair.
  void use(const Master& master);
  // The burst's point on the screen. Throws unless its window is showing and the point is on the screen.
  Point locate(const Burst& burst, const Rect& bounds) const;
  // The top-level windows that may receive the burst: the window's own first, then its popups.
  std::vector<xcb_window_t> receivers(const Burst& burst) const;
  // The window or popup that takes input at the point, given which of receivers() is there.
  xcb_window_t receiverAt(const Burst& burst, const Rect& bounds, Point at, size_t index) const;
  // Presses go past the window manager if `shield` names the window that they are for.
  void play(const Burst& burst, const Rect& bounds, xcb_window_t shield);
  // Undoes the burst's changes to the locks of the person's keyboard.
  void restoreLocks(const Burst& burst, const Held& before);
  void grab(uint16_t device, xcb_window_t window, uint8_t mode, uint32_t eventMask);
  void ungrab(uint16_t device);

  Connection x_;
  std::unique_ptr<Feeder> feeder_;
  Master master_;

 private:
  void lockKeyboard(uint8_t modifiers, uint8_t group);
  void press(uint16_t device, xcb_window_t shield, uint8_t code);
  void post(xcb_window_t window, uint8_t type, uint8_t keycode, uint16_t state);

  std::optional<Layout> layout_;
};

// A master pair of the session's own, from the pool. The person's devices are not involved.
std::unique_ptr<Seat> openBackgroundSeat(const DisplayAddress& display);
// Background input where no pair may be added.
std::unique_ptr<Seat> openBorrowedSeat(const DisplayAddress& display);
// The person's own pair, for a window that has been activated.
std::unique_ptr<Seat> openForegroundSeat(const DisplayAddress& display);

}  // namespace secondseat::x11
