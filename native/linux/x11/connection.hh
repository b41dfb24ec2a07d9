#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/clock.hh"
#include "core/failure.hh"
#include "core/geometry.hh"

namespace secondseat::x11 {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
template <typename T>
using Owned = std::unique_ptr<T, Free>;

struct DisplayAddress {
  std::string name;
  std::string cookie;  // Empty for a server that asks for none.
};

// One connection to the X server, used by one thread.
class Connection {
 public:
  Connection(DisplayAddress address, std::initializer_list<xcb_extension_t*> required);

  operator xcb_connection_t*() const { return connection_.get(); }
  xcb_window_t root() const { return screen_->root; }
  bool has(xcb_extension_t* extension) const;
  bool isLocal() const;
  // From any thread: makes whatever is waiting on the server fail.
  void interrupt() const;

  // Null where the server answered with an error. Throws where the connection is lost.
  template <typename Reply, typename Cookie>
  Owned<Reply> find(Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
    xcb_generic_error_t* error = nullptr;
    Owned<Reply> reply(receive(*this, cookie, &error));
    std::free(error);
    if (!reply) throwIfLost();
    return reply;
  }

  // For requests that can only fail because the window they name has gone.
  template <typename Reply, typename Cookie>
  Owned<Reply> get(Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
    auto reply = find(receive, cookie);
    if (!reply) throw Failure("window_id_not_found", "The window has closed.");
    return reply;
  }

  bool succeeded(xcb_void_cookie_t checkedRequest) const;
  // Returns once the server has handled everything sent so far.
  void sync() const;
  // Null once the deadline has passed.
  Owned<xcb_generic_event_t> nextEvent(Instant deadline) const;
  void discardEvents() const;

  xcb_atom_t atom(const std::string& name);
  xcb_window_t selectionOwner(const std::string& name);
  // Notes that outlive this process, kept on the root window for whoever has to clean up after it.
  std::vector<uint32_t> readNote(const std::string& name);
  void writeNote(const std::string& name, const std::vector<uint32_t>& values);

  // An unmapped 1x1 window that draws nothing and that the window manager leaves alone.
  xcb_window_t createHiddenWindow() const;
  // In screen coordinates, without the border.
  Rect boundsOf(xcb_window_t window) const;
  // The child of the root that holds `window`: the window manager's frame, or the window itself.
  xcb_window_t topLevelOf(xcb_window_t window) const;
  bool isWithin(xcb_window_t window, xcb_window_t ancestor) const;
  bool isViewable(xcb_window_t window) const;

 private:
  void throwIfLost() const;

  std::unique_ptr<xcb_connection_t, decltype(&xcb_disconnect)> connection_;
  xcb_screen_t* screen_;
  std::map<std::string, xcb_atom_t> atoms_;
};

// While this lives no other client is served, so what was checked stays true. The server ends it if we die.
class ServerGrab {
 public:
  explicit ServerGrab(const Connection& x) : x_(x) { xcb_grab_server(x_); }
  ~ServerGrab() {
    xcb_ungrab_server(x_);
    xcb_flush(x_);
  }
  ServerGrab(const ServerGrab&) = delete;
  ServerGrab& operator=(const ServerGrab&) = delete;

 private:
  const Connection& x_;
};

}  // namespace secondseat::x11
