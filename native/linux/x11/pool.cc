#include "linux/x11/pool.hh"

#include <xcb/xinput.h>

namespace secondseat::x11 {
namespace {

const std::string kPrefix = "secondseat-";
const std::string kPointerSuffix = " pointer";  // The server appends it to the name that a pair is given.

std::vector<Master> allMasters(Connection& x) {
  const auto reply = x.get(xcb_input_xi_query_device_reply, xcb_input_xi_query_device(x, XCB_INPUT_DEVICE_ALL_MASTER));
  std::vector<Master> masters;
  for (auto it = xcb_input_xi_query_device_infos_iterator(reply.get()); it.rem; xcb_input_xi_device_info_next(&it)) {
    const std::string name(xcb_input_xi_device_info_name(it.data), it.data->name_len);
    if (name.starts_with(kPrefix) && name.ends_with(kPointerSuffix)) {
      masters.push_back({name.substr(0, name.size() - kPointerSuffix.size()), it.data->deviceid, it.data->attachment});
    }
  }
  return masters;
}

bool changeHierarchy(Connection& x, const void* change) {
  return x.succeeded(
      xcb_input_xi_change_hierarchy_checked(x, 1, static_cast<const xcb_input_hierarchy_change_t*>(change)));
}

}  // namespace

std::vector<Master> idleMasters(Connection& x) {
  std::vector<Master> masters = allMasters(x);
  std::erase_if(masters, [&](const Master& master) { return x.selectionOwner(master.name) != XCB_NONE; });
  return masters;
}

Master addMaster(Connection& x) {
  std::vector<Master> masters = allMasters(x);
  std::string name;
  for (int number = 1; name.empty() || std::ranges::count(masters, name, &Master::name); ++number) {
    name = kPrefix + std::to_string(number);
  }

  struct {
    xcb_input_add_master_t header;
    char name[32];
  } change{};
  const uint16_t length = name.copy(change.name, sizeof change.name);
  // Without send_core, toolkits that read only core events get nothing.
  change.header = {.type = XCB_INPUT_HIERARCHY_CHANGE_TYPE_ADD_MASTER,
                   .len = static_cast<uint16_t>((sizeof change.header + length + 3) / 4),
                   .name_len = length,
                   .send_core = true,
                   .enable = true};
  changeHierarchy(x, &change);

  masters = allMasters(x);
  const auto added = std::ranges::find(masters, name, &Master::name);
  if (added == masters.end()) {
    throw Failure("limit_exceeded", "The X server has no room for another seat. End a session that is not needed.");
  }
  return *added;
}

void claimMaster(Connection& x, const Master& master, xcb_window_t owner) {
  xcb_set_selection_owner(x, owner, x.atom(master.name), XCB_CURRENT_TIME);
}

void removeMaster(Connection& x, const Master& master) {
  const xcb_input_remove_master_t change{.type = XCB_INPUT_HIERARCHY_CHANGE_TYPE_REMOVE_MASTER,
                                         .len = sizeof change / 4,
                                         .deviceid = master.pointer,
                                         .return_mode = XCB_INPUT_CHANGE_MODE_FLOAT};
  if (!changeHierarchy(x, &change)) throw Failure("delivery_failed", "The X server kept " + master.name + ".");
}

}  // namespace secondseat::x11
