#pragma once

#include <napi.h>

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "core/failure.hh"

namespace secondseat {

// Carries work from any thread to the JavaScript thread. It never keeps the event loop alive: the caller's deadline
// timer does that for as long as an answer is wanted.
class Outbox {
 public:
  using Letter = std::function<void(Napi::Env)>;

  explicit Outbox(Napi::Env env);
  void post(Letter letter);
  void close();

 private:
  static void deliver(Napi::Env env, Napi::Function, std::nullptr_t*, Letter* letter);

  std::mutex mutex_;
  bool open_ = true;
  Napi::TypedThreadSafeFunction<std::nullptr_t, Letter, deliver> channel_;
};

// Builds a result on the JavaScript thread from data gathered elsewhere.
using Result = std::function<Napi::Value(Napi::Env)>;

// A promise that any thread may settle, once.
class Answer {
 public:
  explicit Answer(Napi::Env env);
  // Only within the call that made this object.
  Napi::Promise promise() const { return deferred_.Promise(); }
  void resolve(Result result) const;
  void reject(const Failure& failure) const;

 private:
  std::shared_ptr<Outbox> outbox_;
  Napi::Promise::Deferred deferred_;
};

// Something that owns a thread. close() is idempotent and called on the JavaScript thread.
class Service {
 public:
  virtual ~Service() = default;
  virtual void close() = 0;
};

// All the state of one Node environment, so that worker threads and Electron each get their own.
class Addon {
 public:
  explicit Addon(Napi::Env env);
  static Addon& of(Napi::Env env) { return *env.GetInstanceData<Addon>(); }
  const std::shared_ptr<Outbox>& outbox() const { return outbox_; }

  // Returns the service's JavaScript object, with a `close` method. The service also closes with the environment.
  Napi::Object expose(Napi::Env env, const std::shared_ptr<Service>& service);

 private:
  std::shared_ptr<Outbox> outbox_;
  std::vector<std::weak_ptr<Service>> services_;
};

// Defined once for each operating system.
void exportPlatform(Napi::Env env, Napi::Object exports);

}  // namespace secondseat
