#include "linux/x11/layout.hh"

#include <utility>

namespace secondseat::x11 {
namespace {

// Names both the selection that the borrower holds and the note that lists what it borrowed.
const std::string kBorrowed = "secondseat-borrowed-keys";

}  // namespace

Keymap Layout::withoutBorrowedKeys() {
  Keymap keymap(x_, kCoreMaster.keyboard);
  for (const uint32_t keycode : x_.readNote(kBorrowed)) keymap.bind(keycode, {});
  return keymap;
}

const Keymap* Layout::refresh() {
  const ServerGrab grab(x_);
  if (x_.selectionOwner(kBorrowed) == XCB_NONE) unbindBorrowedKeys();
  Keymap keymap = withoutBorrowedKeys();
  if (current_ && current_->sameSymbols(keymap)) return nullptr;
  if (master_.keyboard != kCoreMaster.keyboard && !Keymap(x_, master_.keyboard).sameSymbols(keymap)) {
    // On this connection the "core" keyboard is the seat's, and only by that name are its slaves written too.
    keymap.writeAll(x_, XCB_XKB_ID_USE_CORE_KBD);
  }
  return &current_.emplace(std::move(keymap));
}

uint8_t Layout::activeGroup() const {
  return x_.get(xcb_xkb_get_state_reply, xcb_xkb_get_state(x_, kCoreMaster.keyboard))->group;
}

void Layout::lock(Instant deadline) {
  while (lock_ == XCB_NONE) {
    {
      const ServerGrab grab(x_);
      const xcb_window_t holder = x_.selectionOwner(kBorrowed);
      if (holder == XCB_NONE) {
        lock_ = x_.createHiddenWindow();
        xcb_set_selection_owner(x_, lock_, x_.atom(kBorrowed), XCB_CURRENT_TIME);
        return;
      }
      const uint32_t destruction = XCB_EVENT_MASK_STRUCTURE_NOTIFY;
      xcb_change_window_attributes(x_, holder, XCB_CW_EVENT_MASK, &destruction);
    }
    if (!x_.nextEvent(deadline)) throw Failure("timeout", "Another session is still using the spare keys.");
  }
}

std::vector<KeyPosition> Layout::borrow(std::span<const uint32_t> keysyms, Instant deadline) {
  lock(deadline);
  const ServerGrab grab(x_);
  Keymap keymap = withoutBorrowedKeys();
  std::vector<KeyPosition> positions;
  std::vector<uint32_t> borrowed;
  for (const uint32_t keycode : keymap.spareKeycodes()) {
    if (keysyms.empty()) break;
    const auto pair = keysyms.first(std::min<size_t>(keysyms.size(), 2));
    keysyms = keysyms.subspan(pair.size());
    keymap.bind(keycode, pair);
    borrowed.push_back(keycode);
    for (uint8_t level = 0; level < pair.size(); ++level) {
      positions.push_back(
          {pair[level], static_cast<uint8_t>(keycode), 0, level ? uint8_t{XCB_MOD_MASK_SHIFT} : uint8_t{0}, 0});
    }
  }
  if (borrowed.empty()) throw Failure("delivery_failed", "The keyboard layout lacks that key, and has no spare one.");
  x_.writeNote(kBorrowed, borrowed);
  // The master alone: the keymaps of the person's physical keyboards are never written.
  keymap.writeSymbols(x_, kCoreMaster.keyboard);
  return positions;
}

void Layout::unbindBorrowedKeys() {
  if (x_.readNote(kBorrowed).empty()) return;
  withoutBorrowedKeys().writeSymbols(x_, kCoreMaster.keyboard);
  x_.writeNote(kBorrowed, {});
}

void Layout::giveBack() {
  if (lock_ == XCB_NONE) return;
  const ServerGrab grab(x_);
  unbindBorrowedKeys();
  xcb_destroy_window(x_, std::exchange(lock_, XCB_NONE));
  x_.sync();
}

}  // namespace secondseat::x11
