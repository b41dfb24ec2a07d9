#pragma once

#include <poll.h>

#include <functional>
#include <optional>
#include <unordered_map>

#include "core/clock.hh"
#include "core/failure.hh"
#include "linux/dbus/message.hh"

namespace secondseat::dbus {

// Failure codes of our own. Any other code is the name of a D-Bus error that the peer sent.
inline constexpr char kUnreachable[] = "dbus.unreachable";  // The call was not sent.
inline constexpr char kDisconnected[] = "dbus.disconnected";
inline constexpr char kTimeout[] = "dbus.timeout";

struct Reply {
  Value body;
  std::optional<Failure> failure;
};
using OnReply = std::function<void(Reply)>;

struct Signal {
  std::string sender, path, member;
  std::string detail;  // The first argument, where that is a string.
};
using OnSignal = std::function<void(Signal)>;

// One connection, to a bus or straight to an app. It never blocks: its owner polls it.
class Link {
 public:
  // Throws kUnreachable.
  Link(const std::string& address, bool isBus, OnSignal onSignal);
  // Fails the calls that still wait.
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  // `onReply` runs exactly once, and never before this returns. Throws kUnreachable.
  void call(const Call& call, Instant deadline, OnReply onReply);

  bool connected() const { return dbus_connection_get_is_connected(connection_.get()); }
  bool idle() const { return waiting_.empty(); }
  pollfd interest() const;
  // When service() must next run, even if the socket stays quiet.
  Instant nextDue() const;
  void service(short revents);

 private:
  struct Close {
    void operator()(DBusConnection* connection) const;
  };
  struct Waiting {
    Instant deadline;
    OnReply onReply;
  };

  void dispatch(DBusMessage* message);
  void failDue(Instant now, const Failure& failure);

  std::vector<DBusWatch*> watches_;
  std::unique_ptr<DBusConnection, Close> connection_;
  std::unordered_map<uint32_t, Waiting> waiting_;
  Instant earliest_ = Instant::max();  // No deadline in waiting_ is before this.
  OnSignal onSignal_;
};

}  // namespace secondseat::dbus
