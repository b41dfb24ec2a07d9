#pragma once

#include "linux/x11/connection.hh"

namespace secondseat::x11 {

// An XI2 master pointer and its keyboard.
struct Master {
  std::string name;  // Also names the selection that its owner holds, and its note on the root window.
  uint16_t pointer, keyboard;
};

// The person's own pair. The server fixes these ids.
inline const Master kCoreMaster{"", 2, 3};

// The pool is every master pair that this library ever made on the server. Pairs are kept and reused, because
// removing one crashes some toolkits and window managers. Call these under a server grab.

// The pairs that no living process owns.
std::vector<Master> idleMasters(Connection& x);
Master addMaster(Connection& x);
// The pair is ours until `owner` is destroyed, which the server sees to even after a SIGKILL.
void claimMaster(Connection& x, const Master& master, xcb_window_t owner);
void removeMaster(Connection& x, const Master& master);

}  // namespace secondseat::x11
