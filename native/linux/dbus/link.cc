#include "linux/dbus/link.hh"

namespace secondseat::dbus {
namespace {

constexpr long kLargestMessage = 32 << 20;

DBusConnection* connect(const std::string& address) {
  // Apps choose their own address, and libdbus has transports that run programs or reach other hosts.
  if (!address.starts_with("unix:") || address.find(';') != std::string::npos) {
    throw Failure(kUnreachable, "'" + address + "' is not a local socket");
  }
  DBusError error = DBUS_ERROR_INIT;
  const std::unique_ptr<DBusError, decltype(&dbus_error_free)> cleanup(&error, dbus_error_free);
  DBusConnection* connection = dbus_connection_open_private(address.c_str(), &error);
  if (!connection) throw Failure(kUnreachable, error.message);
  return connection;
}

}  // namespace

void Link::Close::operator()(DBusConnection* connection) const {
  dbus_connection_close(connection);
  dbus_connection_unref(connection);
}

Link::Link(const std::string& address, bool isBus, OnSignal onSignal)
    : connection_(connect(address)), onSignal_(std::move(onSignal)) {
  using Watches = std::vector<DBusWatch*>;
  dbus_connection_set_max_message_size(connection_.get(), kLargestMessage);
  dbus_connection_set_watch_functions(
      connection_.get(),
      [](DBusWatch* watch, void* watches) -> dbus_bool_t {
        static_cast<Watches*>(watches)->push_back(watch);
        return true;
      },
      [](DBusWatch* watch, void* watches) { std::erase(*static_cast<Watches*>(watches), watch); }, nullptr, &watches_,
      nullptr);
  // dbus_bus_register() would block until the bus answers.
  if (isBus) call({DBUS_SERVICE_DBUS, DBUS_PATH_DBUS, DBUS_INTERFACE_DBUS, "Hello"}, Instant::max(), [](Reply) {});
}

Link::~Link() { failDue(Instant::max(), {kDisconnected, "the connection closed"}); }

void Link::call(const Call& call, Instant deadline, OnReply onReply) {
  const Message message = encode(call);
  uint32_t serial = 0;
  if (!message) throw Failure(kUnreachable, "not a valid call: " + call.member);
  if (!connected() || !dbus_connection_send(connection_.get(), message.get(), &serial)) {
    throw Failure(kUnreachable, "the connection closed");
  }
  earliest_ = std::min(earliest_, deadline);
  waiting_.emplace(serial, Waiting{deadline, std::move(onReply)});
}

pollfd Link::interest() const {
  pollfd interest{-1, 0, 0};
  for (DBusWatch* watch : watches_) {
    if (!dbus_watch_get_enabled(watch)) continue;
    interest.fd = dbus_watch_get_unix_fd(watch);
    interest.events |= dbus_watch_get_flags(watch) & DBUS_WATCH_READABLE ? POLLIN : POLLOUT;
  }
  return interest;
}

Instant Link::nextDue() const {
  if (!connected() || dbus_connection_get_dispatch_status(connection_.get()) == DBUS_DISPATCH_DATA_REMAINS) {
    return Clock::now();
  }
  return waiting_.empty() ? Instant::max() : earliest_;
}

void Link::service(short revents) {
  const unsigned ready = (revents & POLLIN ? DBUS_WATCH_READABLE : 0) | (revents & POLLOUT ? DBUS_WATCH_WRITABLE : 0);
  const unsigned broken = revents & (POLLHUP | POLLERR) ? DBUS_WATCH_HANGUP : 0;
  // Handling one watch may remove the other.
  for (size_t index = 0; index < watches_.size(); ++index) {
    const unsigned flags = (ready & dbus_watch_get_flags(watches_[index])) | broken;
    if (flags && dbus_watch_get_enabled(watches_[index])) dbus_watch_handle(watches_[index], flags);
  }
  while (const Message message{dbus_connection_pop_message(connection_.get())}) dispatch(message.get());
  static const Failure timeout(kTimeout, "no reply in time");
  failDue(Clock::now(), timeout);
}

void Link::dispatch(DBusMessage* message) {
  switch (dbus_message_get_type(message)) {
    case DBUS_MESSAGE_TYPE_SIGNAL:
      if (const char* sender = dbus_message_get_sender(message)) {
        onSignal_(
            {sender, dbus_message_get_path(message), dbus_message_get_member(message), decode(message)[0].text()});
      }
      return;
    case DBUS_MESSAGE_TYPE_METHOD_CALL:
      // Whoever surveys the bus must not be left waiting on us.
      if (const Message error{dbus_message_new_error(message, DBUS_ERROR_UNKNOWN_METHOD, "This is only a client.")}) {
        dbus_connection_send(connection_.get(), error.get(), nullptr);
      }
      return;
  }
  auto waiting = waiting_.extract(dbus_message_get_reply_serial(message));
  if (!waiting) return;
  Reply reply{decode(message)};
  if (const char* name = dbus_message_get_error_name(message)) reply = {{}, Failure(name, reply.body[0].text())};
  waiting.mapped().onReply(std::move(reply));
}

void Link::failDue(Instant now, const Failure& failure) {
  if (now < earliest_) return;
  earliest_ = Instant::max();
  std::vector<OnReply> due;
  std::erase_if(waiting_, [&](const auto& entry) {
    const auto& [deadline, onReply] = entry.second;
    deadline <= now ? due.push_back(onReply) : void(earliest_ = std::min(earliest_, deadline));
    return deadline <= now;
  });
  for (const OnReply& onReply : due) onReply({{}, failure});
}

}  // namespace secondseat::dbus
