#include "linux/dbus/client.hh"

#include <sys/eventfd.h>

#include <utility>

namespace secondseat::dbus {

Client::Client(OnSignal onSignal, std::function<void(const std::string&)> onBusLost)
    : onSignal_(std::move(onSignal)),
      onBusLost_(std::move(onBusLost)),
      wake_(std::in_place, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      thread_(&Client::run, this) {}

bool Client::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (stopped_) return false;
  tasks_.push_back(std::move(task));
  eventfd_write(wake_->get(), 1);
  return true;
}

void Client::stop() {
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(stopped_, true)) return;
    eventfd_write(wake_->get(), 1);
  }
  thread_.join();
  wake_.reset();
}

void Client::call(const Endpoint& endpoint, const Call& call, Instant deadline, OnReply onReply) {
  if (!accepting_) throw Failure(kUnreachable, "the driver was closed");
  auto open = std::ranges::find(links_, endpoint, &Open::endpoint);
  if (open == links_.end() || endpoint.kind == Endpoint::Kind::kThrowaway) {
    auto link = std::make_unique<Link>(endpoint.address, endpoint.kind == Endpoint::Kind::kBus, onSignal_);
    open = links_.insert(links_.end(), {endpoint, std::move(link)});
  }
  open->link->call(call, deadline, std::move(onReply));
}

bool Client::runTasks() {
  std::unique_lock lock(mutex_);
  eventfd_t count;
  eventfd_read(wake_->get(), &count);
  const auto tasks = std::exchange(tasks_, {});
  accepting_ = !stopped_;
  lock.unlock();
  for (const auto& task : tasks) task();
  return accepting_;
}

void Client::dropFinishedLinks() {
  // A link fails its waiting calls as it dies, and their owners may call again: take it off the list first.
  std::list<Open> finished;
  for (auto next = links_.begin(); next != links_.end();) {
    const auto open = next++;
    const bool spent = open->endpoint.kind == Endpoint::Kind::kThrowaway && open->link->idle();
    if (open->link->connected() && !spent) continue;
    if (open->endpoint.kind == Endpoint::Kind::kBus) onBusLost_(open->endpoint.address);
    finished.splice(finished.end(), links_, open);
  }
}

void Client::run() {
  dbus_threads_init_default();
  std::vector<pollfd> sockets;
  do {
    dropFinishedLinks();
    sockets.assign(1, {wake_->get(), POLLIN, 0});
    Instant due = Instant::max();
    for (const Open& open : links_) {
      sockets.push_back(open.link->interest());
      due = std::min(due, open.link->nextDue());
    }
    poll(sockets.data(), sockets.size(), millisecondsUntil(due));
    auto open = links_.begin();
    for (size_t index = 1; index < sockets.size(); ++index) (open++)->link->service(sockets[index].revents);
  } while (!sockets[0].revents || runTasks());
  links_.clear();
}

}  // namespace secondseat::dbus
