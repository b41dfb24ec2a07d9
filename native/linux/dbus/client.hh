#pragma once

#include <list>
#include <mutex>
#include <thread>

#include "linux/dbus/link.hh"
#include "linux/descriptor.hh"

namespace secondseat::dbus {

struct Endpoint {
  enum class Kind { kBus, kPeer, kThrowaway };  // A throwaway is a peer connection that carries one call.
  std::string address;
  Kind kind;
  bool operator==(const Endpoint&) const = default;
};

// One thread that serves every connection and waits on none, so a hung app holds up only its own calls.
class Client {
 public:
  Client(OnSignal onSignal, std::function<void(const std::string& address)> onBusLost);
  ~Client() { stop(); }

  // Runs `task` on the client's thread. False once stopped.
  bool post(std::function<void()> task);
  // Fails what still waits, and joins the thread.
  void stop();

  // On the client's thread only. Connects on first use. Throws kUnreachable.
  void call(const Endpoint& endpoint, const Call& call, Instant deadline, OnReply onReply);

 private:
  struct Open {
    Endpoint endpoint;
    std::unique_ptr<Link> link;
  };

  void run();
  bool runTasks();
  void dropFinishedLinks();

  OnSignal onSignal_;
  std::function<void(const std::string&)> onBusLost_;
  std::list<Open> links_;
  bool accepting_ = true;

  std::mutex mutex_;
  std::vector<std::function<void()>> tasks_;
  bool stopped_ = false;
  std::optional<Descriptor> wake_;
  std::thread thread_;
};

}  // namespace secondseat::dbus
