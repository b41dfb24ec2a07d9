#include "linux/x11/held.hh"

#include <xcb/xinput.h>

namespace secondseat::x11 {
namespace {

std::vector<uint8_t> setBits(const void* mask, size_t bytes) {
  std::vector<uint8_t> bits;
  for (size_t bit = 0; bit < std::min<size_t>(bytes * 8, 256); ++bit) {
    if (static_cast<const uint8_t*>(mask)[bit / 8] >> bit % 8 & 1) bits.push_back(bit);
  }
  return bits;
}

}  // namespace

Held queryHeld(const Connection& x, const Master& master) {
  const auto keysCookie = xcb_query_keymap(x);
  const auto pointer =
      x.find(xcb_input_xi_query_pointer_reply, xcb_input_xi_query_pointer(x, x.root(), master.pointer));
  const auto keys = x.get(xcb_query_keymap_reply, keysCookie);
  if (!pointer) throw Failure("display_unavailable", "The seat's devices were removed.");
  return {{pointer->root_x >> 16, pointer->root_y >> 16},
          setBits(xcb_input_xi_query_pointer_buttons(pointer.get()), pointer->buttons_len * 4),
          setBits(keys->keys, sizeof keys->keys),
          static_cast<uint8_t>(pointer->mods.base),
          static_cast<uint8_t>(pointer->mods.locked),
          pointer->group.locked};
}

xcb_window_t windowUnder(const Connection& x, const Master& master) {
  for (xcb_window_t window = x.root();;) {
    const auto inside = x.get(xcb_input_xi_query_pointer_reply, xcb_input_xi_query_pointer(x, window, master.pointer));
    if (inside->child == XCB_NONE) return window;
    window = inside->child;
  }
}

}  // namespace secondseat::x11
