#include "linux/x11/connection.hh"

#include <poll.h>
#include <sys/socket.h>
#include <xcb/xcbext.h>

namespace secondseat::x11 {

Connection::Connection(DisplayAddress address, std::initializer_list<xcb_extension_t*> required)
    : connection_(nullptr, xcb_disconnect) {
  std::string scheme = address.cookie.empty() ? "" : "MIT-MAGIC-COOKIE-1";
  xcb_auth_info_t auth{static_cast<int>(scheme.size()), scheme.data(), static_cast<int>(address.cookie.size()),
                       address.cookie.data()};
  int screenNumber = 0;
  connection_.reset(xcb_connect_to_display_with_auth_info(address.name.c_str(), &auth, &screenNumber));
  throwIfLost();
  auto screens = xcb_setup_roots_iterator(xcb_get_setup(*this));
  while (screenNumber-- > 0) xcb_screen_next(&screens);
  screen_ = screens.data;

  for (xcb_extension_t* extension : required) xcb_prefetch_extension_data(*this, extension);
  for (xcb_extension_t* extension : required) {
    if (!has(extension)) {
      throw Failure("display_unavailable", std::string("The X server lacks the ") + extension->name + " extension.");
    }
  }
}

bool Connection::has(xcb_extension_t* extension) const {
  const auto* data = xcb_get_extension_data(*this, extension);
  return data && data->present;
}

bool Connection::isLocal() const {
  int domain = 0;
  socklen_t size = sizeof domain;
  getsockopt(xcb_get_file_descriptor(*this), SOL_SOCKET, SO_DOMAIN, &domain, &size);
  return domain == AF_UNIX;
}

void Connection::interrupt() const { shutdown(xcb_get_file_descriptor(*this), SHUT_RDWR); }

void Connection::throwIfLost() const {
  if (xcb_connection_has_error(*this)) throw Failure("display_unavailable", "The connection to the X server was lost.");
}

bool Connection::succeeded(xcb_void_cookie_t checkedRequest) const {
  const Owned<xcb_generic_error_t> error(xcb_request_check(*this, checkedRequest));
  throwIfLost();
  return !error;
}

void Connection::sync() const { find(xcb_get_input_focus_reply, xcb_get_input_focus(*this)); }

Owned<xcb_generic_event_t> Connection::nextEvent(Instant deadline) const {
  xcb_flush(*this);
  pollfd socket{xcb_get_file_descriptor(*this), POLLIN, 0};
  do {
    if (Owned<xcb_generic_event_t> event{xcb_poll_for_event(*this)}) return event;
    throwIfLost();
  } while (poll(&socket, 1, millisecondsUntil(deadline)) != 0);
  return nullptr;
}

void Connection::discardEvents() const {
  while (Owned<xcb_generic_event_t>(xcb_poll_for_event(*this))) {
  }
}

xcb_atom_t Connection::atom(const std::string& name) {
  xcb_atom_t& atom = atoms_[name];
  if (!atom) atom = get(xcb_intern_atom_reply, xcb_intern_atom(*this, false, name.size(), name.c_str()))->atom;
  return atom;
}

xcb_window_t Connection::selectionOwner(const std::string& name) {
  return get(xcb_get_selection_owner_reply, xcb_get_selection_owner(*this, atom(name)))->owner;
}

std::vector<uint32_t> Connection::readNote(const std::string& name) {
  const auto reply =
      get(xcb_get_property_reply, xcb_get_property(*this, false, root(), atom(name), XCB_ATOM_CARDINAL, 0, 256));
  const auto* values = static_cast<const uint32_t*>(xcb_get_property_value(reply.get()));
  return {values, values + xcb_get_property_value_length(reply.get()) / sizeof(uint32_t)};
}

void Connection::writeNote(const std::string& name, const std::vector<uint32_t>& values) {
  if (values.empty()) {
    xcb_delete_property(*this, root(), atom(name));
  } else {
    xcb_change_property(*this, XCB_PROP_MODE_REPLACE, root(), atom(name), XCB_ATOM_CARDINAL, 32, values.size(),
                        values.data());
  }
}

xcb_window_t Connection::createHiddenWindow() const {
  const xcb_window_t window = xcb_generate_id(*this);
  const uint32_t overrideRedirect = true;
  xcb_create_window(*this, 0, window, root(), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT,
                    XCB_CW_OVERRIDE_REDIRECT, &overrideRedirect);
  return window;
}

Rect Connection::boundsOf(xcb_window_t window) const {
  const auto originCookie = xcb_translate_coordinates(*this, window, root(), 0, 0);
  const auto size = find(xcb_get_geometry_reply, xcb_get_geometry(*this, window));
  const auto origin = get(xcb_translate_coordinates_reply, originCookie);
  return {origin->dst_x, origin->dst_y, size ? size->width : 0, size ? size->height : 0};
}

xcb_window_t Connection::topLevelOf(xcb_window_t window) const {
  for (;;) {
    const xcb_window_t parent = get(xcb_query_tree_reply, xcb_query_tree(*this, window))->parent;
    if (parent == root() || parent == XCB_NONE) return window;
    window = parent;
  }
}

bool Connection::isWithin(xcb_window_t window, xcb_window_t ancestor) const {
  while (window != ancestor) {
    const auto tree = find(xcb_query_tree_reply, xcb_query_tree(*this, window));
    if (!tree) return false;
    window = tree->parent;
  }
  return true;
}

bool Connection::isViewable(xcb_window_t window) const {
  const auto attributes = get(xcb_get_window_attributes_reply, xcb_get_window_attributes(*this, window));
  return attributes->map_state == XCB_MAP_STATE_VIEWABLE;
}

}  // namespace secondseat::x11
