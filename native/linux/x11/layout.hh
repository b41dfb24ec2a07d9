#pragma once

#include <optional>

#include "linux/x11/keymap.hh"
#include "linux/x11/pool.hh"

namespace secondseat::x11 {

// The person's keyboard layout, as a seat uses it. Apps decode every keyboard's events with the person's keymap, so
// keycodes come from there, and a symbol that it lacks has to be lent a spare key in it.
class Layout {
 public:
  Layout(Connection& x, Master master) : x_(x), master_(std::move(master)) {}

  // Rereads the person's keymap, and copies it to the seat's keyboard if it changed: an app that loads its keymap
  // while it is attached to the seat reads that one. Returns the keymap, without borrowed keys, if it changed.
  const Keymap* refresh();
  uint8_t activeGroup() const;

  // Binds as many of `keysyms` as fit, in order, until giveBack(). Waits for any other borrower.
  std::vector<KeyPosition> borrow(std::span<const uint32_t> keysyms, Instant deadline);
  void giveBack();

 private:
  Keymap withoutBorrowedKeys();
  void lock(Instant deadline);
  void unbindBorrowedKeys();

  Connection& x_;
  Master master_;
  std::optional<Keymap> current_;
  xcb_window_t lock_ = XCB_NONE;
};

}  // namespace secondseat::x11
