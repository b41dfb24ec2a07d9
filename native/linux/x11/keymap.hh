#pragma once

#include <array>
#include <span>

#include "linux/x11/connection.hh"
#include "linux/x11/xkb.hh"

namespace secondseat::x11 {

// One way to type a keysym: this key, in this group, under these modifiers.
struct KeyPosition {
  uint32_t keysym;
  uint8_t keycode, group, modifiers;
  uint8_t sets;  // The modifiers that the key itself sets while it is held.
};

// A keyboard's XKB map, held in a form that can be written back to any keyboard unchanged.
class Keymap {
 public:
  Keymap(const Connection& x, uint16_t keyboard);

  std::vector<KeyPosition> positions() const;
  // Keycodes with no symbol, which no physical key in use can be relying on.
  std::vector<uint32_t> spareKeycodes() const;
  // Gives a key a plain and a shifted symbol, or with none makes it spare again.
  void bind(uint32_t keycode, std::span<const uint32_t> keysyms);

  void writeAll(const Connection& x, uint16_t keyboard) const;
  // One request whatever the number of keys, as window managers take long over each change.
  void writeSymbols(const Connection& x, uint16_t keyboard) const;

  bool sameSymbols(const Keymap& other) const { return keys_ == other.keys_ && modifiers_ == other.modifiers_; }

 private:
  struct Type {
    xcb_xkb_key_type_t header;
    std::vector<xcb_xkb_kt_map_entry_t> entries;
    std::vector<xcb_xkb_mod_def_t> preserve;
  };
  struct Key {
    std::array<uint8_t, 4> types{};
    uint8_t groupInfo = 0, width = 0;
    std::vector<uint32_t> keysyms;
    bool operator==(const Key&) const = default;
  };

  void write(const Connection& x, uint16_t keyboard, uint16_t parts) const;

  xcb_xkb_get_map_reply_t header_;
  std::vector<Type> types_;
  std::vector<Key> keys_;
  std::array<uint8_t, 256> modifiers_{};
  std::vector<uint8_t> modifierTables_;  // Virtual modifiers and both modifier maps, as they are on the wire.
};

}  // namespace secondseat::x11
