#pragma once

#include "linux/x11/pool.hh"

namespace secondseat::x11 {

// What the server knows of a master pair.
struct Held {
  Point pointer;
  std::vector<uint8_t> buttons, keycodes;
  uint8_t modifiers, lockedModifiers, lockedGroup;
};

// The pair must be the connection's ClientPointer.
Held queryHeld(const Connection& x, const Master& master);

// The innermost window that the pointer is in. A grab on it causes no crossing.
xcb_window_t windowUnder(const Connection& x, const Master& master);

}  // namespace secondseat::x11
