#pragma once

#include <coroutine>
#include <deque>

#include "linux/dbus/client.hh"

namespace secondseat::atspi {

// An accessible object: its app's bus name and its path.
struct Object {
  std::string bus, path;

  static Object from(const dbus::Value& pair) { return {pair[0].text(), pair[1].text()}; }
  bool exists() const { return !path.empty() && path != "/org/a11y/atspi/null"; }
};

// Where one app's objects are reached. Objects embedded from other processes always go over the bus.
struct Addresses {
  std::string bus;
  std::string app;
  std::string peer;  // Empty where the app offers no socket of its own.
};

// A reply on its way. `co_await` gives its first argument, which is empty if the call failed.
class Pending {
 public:
  struct Slot {
    dbus::Value body;
    bool done = false;
    std::coroutine_handle<> waiter;
  };

  // An empty reply, for a call that was not worth making.
  Pending() = default;
  explicit Pending(std::shared_ptr<Slot> slot) : slot_(std::move(slot)) {}

  bool await_ready() const { return !slot_ || slot_->done; }
  void await_suspend(std::coroutine_handle<> waiter) const { slot_->waiter = waiter; }
  dbus::Value await_resume() const { return body()[0]; }
  // All the arguments, once awaited.
  const dbus::Value& body() const;

 private:
  std::shared_ptr<Slot> slot_;
};

// A coroutine that starts at once and that nobody waits for. Every Pending completes, so every one of these ends.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}  // Only allocation throws; the node then stays incomplete, and the tree says so.
  };
};

// Keeps a fixed number of AT-SPI calls in flight, so that the app never waits for us and is never flooded.
class Pipeline : public std::enable_shared_from_this<Pipeline> {
 public:
  Pipeline(dbus::Client& client, Addresses addresses, Instant deadline)
      : client_(client), addresses_(std::move(addresses)), deadline_(deadline) {}

  // `interface` is the part after "org.a11y.atspi."; `signature` has a letter for each number.
  template <typename... Numbers>
  Pending call(const Object& object, const char* interface, const char* member, const char* signature = "",
               Numbers... numbers) {
    return enqueue(object, {{}, object.path, qualified(interface), member, signature, {{double(numbers)}...}});
  }
  Pending property(const Object& object, const char* interface, const char* name);
  Pending properties(const Object& object, const char* interface);

  // Calls that have not left yet, and all later ones, complete empty.
  void halt(const Failure& why);
  // Set once the deadline has passed or the app has gone. Errors about a single object do not count.
  const std::optional<Failure>& halted() const { return halted_; }

 private:
  struct Queued {
    dbus::Call call;
    std::shared_ptr<Pending::Slot> slot;
  };

  static std::string qualified(const char* interface) { return std::string("org.a11y.atspi.") + interface; }
  Pending enqueue(const Object& object, dbus::Call call);
  void send(const Queued& queued);
  void received(Pending::Slot& slot, dbus::Reply reply, bool fromApp);

  dbus::Client& client_;
  Addresses addresses_;
  Instant deadline_;
  std::deque<Queued> queue_;
  size_t inFlight_ = 0;
  std::optional<Failure> halted_;
};

}  // namespace secondseat::atspi
