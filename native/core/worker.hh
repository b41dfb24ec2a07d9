#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "core/addon.hh"
#include "core/arguments.hh"

namespace secondseat {

// A thread that owns one Device and runs blocking jobs on it, in order. The device is made by the first job.
// Device::interrupt() may be called from another thread, and must make a blocked job fail promptly.
template <typename Device>
class Worker : public Service {
 public:
  using Job = std::function<Result(Device&)>;
  using Factory = std::function<std::unique_ptr<Device>()>;

  explicit Worker(Factory factory) : state_(std::make_shared<State>()), thread_(run, state_, std::move(factory)) {}
  ~Worker() override { close(); }

  // Adds a method that reads its arguments with `prepare` and runs the job that this returns. A job that is still
  // queued when its `timeoutMs` has passed is dropped, so nothing happens after its caller has given up.
  void define(Napi::Object object, const char* name, std::function<Job(const Arguments&)> prepare) {
    object[name] = Napi::Function::New(object.Env(), [state = state_, prepare](const Napi::CallbackInfo& info) {
      const Arguments arguments(info[0]);
      Task task{prepare(arguments), arguments.deadline(), Answer(info.Env())};
      Napi::Promise promise = task.answer.promise();
      // A job may write into a buffer among its arguments, which must outlive it.
      promise.Set("arguments", info[0]);
      const std::lock_guard lock(state->mutex);
      if (state->closed) {
        task.answer.reject(closedFailure());
      } else {
        state->tasks.push_back(std::move(task));
        state->wake.notify_one();
      }
      return promise;
    });
  }

  void close() override {
    std::unique_lock lock(state_->mutex);
    if (std::exchange(state_->closed, true)) return;
    for (const Task& task : std::exchange(state_->tasks, {})) task.answer.reject(closedFailure());
    if (state_->device) state_->device->interrupt();
    // Opening a device cannot be interrupted. That thread runs no job afterwards, and ends by itself.
    const bool opening = state_->opening;
    lock.unlock();
    state_->wake.notify_one();
    opening ? thread_.detach() : thread_.join();
  }

 private:
  struct Task {
    Job job;
    Instant deadline;
    Answer answer;
  };

  struct State {
    std::mutex mutex;
    std::condition_variable wake;
    std::deque<Task> tasks;
    std::unique_ptr<Device> device;
    bool opening = false;
    bool closed = false;
  };

  static Failure closedFailure() { return {"driver_closed", "The driver was closed."}; }

  static Device& open(State& state, const Factory& factory) {
    auto device = state.device ? nullptr : factory();
    const std::lock_guard lock(state.mutex);
    state.opening = false;
    if (state.closed) throw closedFailure();
    if (device) state.device = std::move(device);
    return *state.device;
  }

  static void run(std::shared_ptr<State> state, Factory factory) {
    std::unique_lock lock(state->mutex);
    while (state->wake.wait(lock, [&] { return state->closed || !state->tasks.empty(); }), !state->closed) {
      const Task task = std::move(state->tasks.front());
      state->tasks.pop_front();
      state->opening = !state->device;
      lock.unlock();
      try {
        Device& device = open(*state, factory);
        if (Clock::now() > task.deadline) throw Failure("timeout", "The display did not answer in time.");
        task.answer.resolve(task.job(device));
      } catch (const Failure& failure) {
        task.answer.reject(failure);
      } catch (const std::exception& error) {
        task.answer.reject({"internal_error", error.what()});
      }
      lock.lock();
      state->opening = false;
    }
    state->device.reset();
  }

  std::shared_ptr<State> state_;
  std::thread thread_;
};

}  // namespace secondseat
