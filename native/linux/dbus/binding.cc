// The JavaScript face of the D-Bus client: single calls, tree walks and signals.
#include <map>

#include "core/addon.hh"
#include "core/arguments.hh"
#include "linux/atspi/walk.hh"
#include "linux/exports.hh"

namespace secondseat {
namespace {

Napi::Value toJs(Napi::Env env, const dbus::Value& value) {
  if (value.isNumber()) return Napi::Number::New(env, value.number());
  if (std::holds_alternative<std::string>(value.data)) return Napi::String::New(env, value.text());
  Napi::Array array = Napi::Array::New(env);
  uint32_t index = 0;
  for (const dbus::Value& item : value.list()) array[index++] = toJs(env, item);
  return array;
}

Napi::Value toJs(Napi::Env env, const atspi::FlatTree& tree) {
  auto numbers = Napi::Float64Array::New(env, tree.numbers.size());
  std::ranges::copy(tree.numbers, numbers.Data());
  Napi::Object object = Napi::Object::New(env);
  object["numbers"] = numbers;
  object["strings"] = tree.strings;
  object["scrolledAway"] = static_cast<double>(tree.scrolledAway);
  object["cut"] = tree.cut;
  return object;
}

dbus::Value fromJs(Napi::Value value) {
  if (value.IsNumber()) return {value.As<Napi::Number>().DoubleValue()};
  return {value.As<Napi::String>().Utf8Value()};
}

atspi::Plan readPlan(const Arguments& plan) {
  const auto traits = plan.view<uint16_t>("roleTraits");
  return {
      .depth = static_cast<atspi::Plan::Depth>(plan.id("depth")),
      .roleTraits = {traits.begin(), traits.end()},
      .maxDepth = plan.integer("maxDepth"),
      .maxNodes = plan.integer("maxNodes"),
      .maxText = plan.integer("maxText"),
      .reachScrolledAway = plan.flag("reachScrolledAway"),
      .keepHiddenRoots = plan.flag("keepHiddenRoots"),
      .menusClosed = plan.flag("menusClosed"),
      .bulkProperties = plan.flag("bulkProperties"),
      .bulkActionNames = plan.flag("bulkActionNames"),
      .marksShowing = plan.flag("marksShowing"),
      .everyParentClips = plan.flag("everyParentClips"),
      .genericNames = plan.flag("genericNames"),
      .revealsMaskedText = plan.flag("revealsMaskedText"),
      .coordinates = plan.id("coordinates"),
  };
}

class DbusService : public Service, public std::enable_shared_from_this<DbusService> {
 public:
  DbusService(Napi::Env env, Napi::Function listener)
      : outbox_(Addon::of(env).outbox()),
        listener_(Napi::Persistent(listener)),
        client_([this](dbus::Signal signal) { notify(std::move(signal)); },
                [this](const std::string& address) { notify({.sender = address, .member = "BusLost"}); }) {}

  void close() override {
    client_.stop();
    listener_.Reset();
  }

  Napi::Value call(const Napi::CallbackInfo& info) {
    const Arguments arguments(info[0]);
    const dbus::Endpoint endpoint{arguments.text("address"), static_cast<dbus::Endpoint::Kind>(arguments.id("kind"))};
    const dbus::Call call{arguments.text("destination"), arguments.text("path"),      arguments.text("interface"),
                          arguments.text("member"),      arguments.text("signature"), arguments.list("args", fromJs)};
    return start(info.Env(), [=, this, deadline = arguments.deadline()](const Answer& answer) {
      client_.call(endpoint, call, deadline, [answer](dbus::Reply reply) {
        if (reply.failure) return answer.reject(*reply.failure);
        answer.resolve([body = std::move(reply.body)](Napi::Env env) { return toJs(env, body); });
      });
    });
  }

  Napi::Value walk(const Napi::CallbackInfo& info) {
    const Arguments arguments(info[0]);
    const auto pipeline = std::make_shared<atspi::Pipeline>(
        client_, atspi::Addresses{arguments.text("bus"), arguments.text("app"), arguments.text("peer")},
        arguments.deadline());
    const auto roots = arguments.list("roots", [](Napi::Value root) {
      return atspi::Object{Arguments(root).text("bus"), Arguments(root).text("path")};
    });
    return start(info.Env(), [=, this, id = arguments.id("id"), plan = readPlan(arguments)](const Answer& answer) {
      walks_[id] = pipeline;
      const auto done = [=, this](atspi::FlatTree tree, const std::optional<Failure>& halted) {
        walks_.erase(id);
        if (halted && halted->code() != dbus::kTimeout) return answer.reject(*halted);
        if (halted) tree.cut = "timeout";
        answer.resolve([tree = std::move(tree)](Napi::Env env) { return toJs(env, tree); });
      };
      std::make_shared<atspi::Walk>(pipeline, plan, done)->start(roots);
    });
  }

  Napi::Value cancelWalk(const Napi::CallbackInfo& info) {
    client_.post([this, id = Arguments(info[0]).id("id")] {
      if (walks_.contains(id)) walks_[id]->halt({"aborted", "the walk was cancelled"});
    });
    return info.Env().Undefined();
  }

 private:
  Napi::Value start(Napi::Env env, std::function<void(const Answer&)> task) {
    const Answer answer(env);
    const bool posted = client_.post([answer, task = std::move(task)] {
      try {
        task(answer);
      } catch (const Failure& failure) {
        answer.reject(failure);
      }
    });
    if (!posted) answer.reject({"driver_closed", "The driver was closed."});
    return answer.promise();
  }

  void notify(dbus::Signal signal) {
    outbox_->post([signal = std::move(signal), weak = weak_from_this()](Napi::Env env) {
      const auto self = weak.lock();
      if (!self || self->listener_.IsEmpty()) return;
      Napi::Object object = Napi::Object::New(env);
      object["sender"] = signal.sender;
      object["path"] = signal.path;
      object["member"] = signal.member;
      object["detail"] = signal.detail;
      self->listener_.Call({object});
    });
  }

  std::shared_ptr<Outbox> outbox_;
  Napi::FunctionReference listener_;
  std::map<uint32_t, std::shared_ptr<atspi::Pipeline>> walks_;  // On the client's thread only.
  dbus::Client client_;
};

}  // namespace

Napi::Value openDbus(const Napi::CallbackInfo& info) {
  const auto service = std::make_shared<DbusService>(info.Env(), info[0].As<Napi::Function>());
  Napi::Object object = Addon::of(info.Env()).expose(info.Env(), service);
  const auto define = [&](const char* name, auto method) {
    object[name] =
        Napi::Function::New(info.Env(), [=](const Napi::CallbackInfo& call) { return (*service.*method)(call); });
  };
  define("call", &DbusService::call);
  define("walk", &DbusService::walk);
  define("cancelWalk", &DbusService::cancelWalk);
  return object;
}

}  // namespace secondseat
