#include "linux/x11/keymap.hh"

#include <xcb/xcbext.h>

#include <bit>
#include <cstring>

namespace secondseat::x11 {
namespace {

constexpr uint16_t kParts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS | XCB_XKB_MAP_PART_VIRTUAL_MODS |
                            XCB_XKB_MAP_PART_MODIFIER_MAP | XCB_XKB_MAP_PART_VIRTUAL_MOD_MAP;
constexpr uint8_t kTwoLevelType = 1;  // XKB fixes the first four types.

class WireReader {
 public:
  explicit WireReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}
  std::span<const uint8_t> rest() const { return bytes_; }

  template <typename T>
  std::vector<T> take(size_t count) {
    if (count * sizeof(T) > bytes_.size()) throw Failure("display_unavailable", "The server sent a malformed keymap.");
    std::vector<T> items(count);
    std::ranges::copy(bytes_.first(count * sizeof(T)), reinterpret_cast<uint8_t*>(items.data()));
    bytes_ = bytes_.subspan(count * sizeof(T));
    return items;
  }

 private:
  std::span<const uint8_t> bytes_;
};

template <typename T>
void append(std::vector<uint8_t>& bytes, const T& item) {
  const auto* first = reinterpret_cast<const uint8_t*>(&item);
  bytes.insert(bytes.end(), first, first + sizeof item);
}

}  // namespace

Keymap::Keymap(const Connection& x, uint16_t keyboard) {
  const auto reply = x.get(xcb_xkb_get_map_reply,
                           xcb_xkb_get_map(x, keyboard, kParts, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  header_ = *reply;
  WireReader wire({reinterpret_cast<const uint8_t*>(reply.get() + 1), 32 + reply->length * 4 - sizeof header_});

  types_.resize(header_.nTypes);
  for (Type& type : types_) {
    type.header = wire.take<xcb_xkb_key_type_t>(1)[0];
    type.entries = wire.take<xcb_xkb_kt_map_entry_t>(type.header.nMapEntries);
    type.preserve = wire.take<xcb_xkb_mod_def_t>(type.header.hasPreserve ? type.header.nMapEntries : 0);
  }
  for (int index = 0; index < header_.nKeySyms; ++index) {
    const auto map = wire.take<xcb_xkb_key_sym_map_t>(1)[0];
    const Key key{std::to_array(map.kt_index), map.groupInfo, map.width, wire.take<uint32_t>(map.nSyms)};
    keys_.push_back(key.keysyms.empty() ? Key{} : key);
  }
  modifierTables_.assign(wire.rest().begin(), wire.rest().end());
  wire.take<uint32_t>((std::popcount(header_.virtualMods) + 3) / 4);
  for (const auto& entry : wire.take<xcb_xkb_key_mod_map_t>(header_.totalModMapKeys)) {
    modifiers_[entry.keycode] = entry.mods;
  }
}

std::vector<KeyPosition> Keymap::positions() const {
  std::vector<KeyPosition> positions;
  uint8_t keycode = header_.firstKeySym;
  for (const Key& key : keys_) {
    for (uint8_t group = 0; group < std::min(key.groupInfo & 0x0f, 4); ++group) {
      const auto add = [&](uint8_t level, uint8_t modifiers) {
        const size_t index = group * key.width + level;
        if (level >= key.width || index >= key.keysyms.size() || !key.keysyms[index]) return;
        positions.push_back({key.keysyms[index], keycode, group, modifiers, modifiers_[keycode]});
      };
      add(0, 0);
      for (const auto& entry : types_.at(key.types[group]).entries) {
        if (entry.active && entry.mods_mask) add(entry.level, entry.mods_mask);
      }
    }
    ++keycode;
  }
  return positions;
}

std::vector<uint32_t> Keymap::spareKeycodes() const {
  std::vector<uint32_t> spare;
  // The lowest keycode stands for "no key" in the kernel, and some toolkits drop it.
  for (size_t index = 1; index < keys_.size(); ++index) {
    const uint32_t keycode = header_.firstKeySym + index;
    if (keys_[index].keysyms.empty() && !modifiers_.at(keycode)) spare.push_back(keycode);
  }
  return spare;
}

void Keymap::bind(uint32_t keycode, std::span<const uint32_t> keysyms) {
  if (keycode - header_.firstKeySym >= keys_.size()) return;
  keys_[keycode - header_.firstKeySym] =
      keysyms.empty() ? Key{} : Key{{kTwoLevelType}, 1, 2, {keysyms.front(), keysyms.back()}};
}

void Keymap::writeAll(const Connection& x, uint16_t keyboard) const { write(x, keyboard, kParts); }

void Keymap::writeSymbols(const Connection& x, uint16_t keyboard) const {
  write(x, keyboard, XCB_XKB_MAP_PART_KEY_SYMS);
}

// The request is packed by hand: it has the layout of GetMap's reply but for the types, and xcb offers no way to
// turn one into the other.
void Keymap::write(const Connection& x, uint16_t keyboard, uint16_t parts) const {
  const bool all = parts == kParts;
  xcb_xkb_set_map_request_t request{.deviceSpec = keyboard,
                                    .present = parts,
                                    .minKeyCode = header_.minKeyCode,
                                    .maxKeyCode = header_.maxKeyCode,
                                    .firstKeySym = header_.firstKeySym,
                                    .nKeySyms = header_.nKeySyms};
  std::vector<uint8_t> body;
  if (all) {
    request.flags = XCB_XKB_SET_MAP_FLAGS_RESIZE_TYPES | XCB_XKB_SET_MAP_FLAGS_RECOMPUTE_ACTIONS;
    request.nTypes = header_.nTypes;
    request.firstModMapKey = header_.firstModMapKey;
    request.nModMapKeys = header_.nModMapKeys;
    request.totalModMapKeys = header_.totalModMapKeys;
    request.firstVModMapKey = header_.firstVModMapKey;
    request.nVModMapKeys = header_.nVModMapKeys;
    request.totalVModMapKeys = header_.totalVModMapKeys;
    request.virtualMods = header_.virtualMods;
    for (const Type& type : types_) {
      append(body, type.header);
      for (const auto& entry : type.entries) {
        append(body, xcb_xkb_kt_set_map_entry_t{entry.level, entry.mods_mods, entry.mods_vmods});
      }
      for (const auto& preserve : type.preserve) append(body, preserve);
    }
  }
  for (const Key& key : keys_) {
    xcb_xkb_key_sym_map_t map{{}, key.groupInfo, key.width, static_cast<uint16_t>(key.keysyms.size())};
    std::ranges::copy(key.types, map.kt_index);
    append(body, map);
    for (const uint32_t keysym : key.keysyms) append(body, keysym);
    request.totalSyms += key.keysyms.size();
  }
  if (all) body.insert(body.end(), modifierTables_.begin(), modifierTables_.end());

  // xcb_send_request() wants two spare entries before the ones that it sends.
  iovec vectors[] = {{}, {}, {&request, sizeof request}, {body.data(), body.size()}};
  const xcb_protocol_request_t kind{.count = 2, .ext = &xcb_xkb_id, .opcode = XCB_XKB_SET_MAP, .isvoid = true};
  if (!x.succeeded({xcb_send_request(x, XCB_REQUEST_CHECKED, vectors + 2, &kind)})) {
    throw Failure("delivery_failed", "The X server rejected a keymap.");
  }
}

}  // namespace secondseat::x11
