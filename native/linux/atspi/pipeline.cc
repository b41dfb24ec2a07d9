#include "linux/atspi/pipeline.hh"

#include <utility>

namespace secondseat::atspi {
namespace {

constexpr size_t kCallsInFlight = 256;

void resume(Pending::Slot& slot) {
  if (slot.done && slot.waiter) std::exchange(slot.waiter, nullptr).resume();
}

bool meansAppIsGone(const Failure& failure) {
  const std::string& code = failure.code();
  return code == dbus::kDisconnected || code == dbus::kUnreachable || code == DBUS_ERROR_SERVICE_UNKNOWN ||
         code == DBUS_ERROR_NO_REPLY;
}

}  // namespace

const dbus::Value& Pending::body() const {
  static const dbus::Value nothing;
  return slot_ ? slot_->body : nothing;
}

Pending Pipeline::property(const Object& object, const char* interface, const char* name) {
  return enqueue(object, {{}, object.path, DBUS_INTERFACE_PROPERTIES, "Get", "ss", {{qualified(interface)}, {name}}});
}

Pending Pipeline::properties(const Object& object, const char* interface) {
  return enqueue(object, {{}, object.path, DBUS_INTERFACE_PROPERTIES, "GetAll", "s", {{qualified(interface)}}});
}

void Pipeline::halt(const Failure& why) {
  if (!halted_) halted_ = why;
}

Pending Pipeline::enqueue(const Object& object, dbus::Call call) {
  if (!object.exists()) return {};
  call.destination = object.bus.empty() ? addresses_.app : object.bus;
  Queued queued{std::move(call), std::make_shared<Pending::Slot>()};
  Pending pending(queued.slot);
  inFlight_ < kCallsInFlight ? send(queued) : queue_.push_back(std::move(queued));
  return pending;
}

// Marks the slot done where the call cannot leave.
void Pipeline::send(const Queued& queued) {
  queued.slot->done = halted_.has_value();
  if (halted_) return;
  const bool toApp = queued.call.destination == addresses_.app;
  const auto endpoint = toApp && !addresses_.peer.empty() ? dbus::Endpoint{addresses_.peer, dbus::Endpoint::Kind::kPeer}
                                                          : dbus::Endpoint{addresses_.bus, dbus::Endpoint::Kind::kBus};
  try {
    client_.call(endpoint, queued.call, deadline_,
                 [self = shared_from_this(), slot = queued.slot, toApp](dbus::Reply reply) {
                   self->received(*slot, std::move(reply), toApp);
                 });
    ++inFlight_;
  } catch (const Failure& failure) {
    if (toApp) halt(failure);
    queued.slot->done = true;
  }
}

void Pipeline::received(Pending::Slot& slot, dbus::Reply reply, bool fromApp) {
  --inFlight_;
  if (reply.failure && (reply.failure->code() == dbus::kTimeout || (fromApp && meansAppIsGone(*reply.failure)))) {
    halt(*reply.failure);
  }
  while (inFlight_ < kCallsInFlight && !queue_.empty()) {
    const Queued next = std::move(queue_.front());
    queue_.pop_front();
    send(next);
    resume(*next.slot);
  }
  slot.body = std::move(reply.body);
  slot.done = true;
  resume(slot);
}

}  // namespace secondseat::atspi
