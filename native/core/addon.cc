#include "core/addon.hh"

namespace secondseat {

Outbox::Outbox(Napi::Env env) : channel_(decltype(channel_)::New(env, "secondseat", 0, 1)) { channel_.Unref(env); }

void Outbox::post(Letter letter) {
  auto owned = std::make_unique<Letter>(std::move(letter));
  const std::lock_guard lock(mutex_);
  if (open_ && channel_.NonBlockingCall(owned.get()) == napi_ok) owned.release();
}

void Outbox::close() {
  const std::lock_guard lock(mutex_);
  open_ = false;
}

void Outbox::deliver(Napi::Env env, Napi::Function, std::nullptr_t*, Letter* letter) {
  const std::unique_ptr<Letter> owned(letter);
  if (env == nullptr) return;
  try {
    (*owned)(env);
  } catch (const Napi::Error&) {
    // JavaScript can no longer run: the environment is ending, and nobody waits for this letter.
  }
}

Answer::Answer(Napi::Env env) : outbox_(Addon::of(env).outbox()), deferred_(env) {}

void Answer::resolve(Result result) const {
  outbox_->post([deferred = deferred_, result = std::move(result)](Napi::Env env) {
    deferred.Resolve(result ? result(env) : env.Undefined());
  });
}

void Answer::reject(const Failure& failure) const {
  outbox_->post([deferred = deferred_, failure](Napi::Env env) {
    Napi::Error error = Napi::Error::New(env, failure.what());
    error.Set("code", failure.code());
    deferred.Reject(error.Value());
  });
}

Addon::Addon(Napi::Env env) : outbox_(std::make_shared<Outbox>(env)) {
  // Hooks run last in, first out, so this one runs while the outbox's channel still exists.
  env.AddCleanupHook([this] {
    outbox_->close();
    for (const auto& weak : services_) {
      if (const auto service = weak.lock()) service->close();
    }
  });
}

Napi::Object Addon::expose(Napi::Env env, const std::shared_ptr<Service>& service) {
  std::erase_if(services_, [](const auto& weak) { return weak.expired(); });
  services_.push_back(service);
  Napi::Object object = Napi::Object::New(env);
  object["close"] = Napi::Function::New(env, [service](const Napi::CallbackInfo&) { service->close(); });
  return object;
}

static Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  env.SetInstanceData(new Addon(env));
  exportPlatform(env, exports);
  return exports;
}

NODE_API_MODULE(secondseat, initialize)

}  // namespace secondseat
