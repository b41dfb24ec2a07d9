// The JavaScript faces of a seat and of the camera. Each has a thread and an X connection of its own.
#include <xkbcommon/xkbcommon.h>

#include "core/worker.hh"
#include "linux/exports.hh"
#include "linux/x11/camera.hh"
#include "linux/x11/seat.hh"

namespace secondseat {
namespace {

using namespace x11;

DisplayAddress readDisplay(const Arguments& arguments) {
  const auto cookie = arguments.view<uint8_t>("cookie");
  return {arguments.text("display"), {cookie.begin(), cookie.end()}};
}

Burst readBurst(const Arguments& arguments) {
  Burst burst{arguments.id("window"), arguments.ids("popups"), std::nullopt, arguments.flag("attach"),
              arguments.flag("shelter")};
  if (arguments.has("point")) burst.point = arguments.point("point");
  for (auto fields = arguments.view<int32_t>("steps"); fields.size() >= 3; fields = fields.subspan(3)) {
    burst.steps.push_back({static_cast<Step::Kind>(fields[0]), fields[1], fields[2]});
  }
  return burst;
}

// Six numbers a position: keysym, code point (0 for none), keycode, group, modifiers, modifiers set.
Napi::Value toJs(Napi::Env env, const std::vector<KeyPosition>& positions) {
  auto array = Napi::Uint32Array::New(env, positions.size() * 6);
  uint32_t* out = array.Data();
  for (const auto& [keysym, keycode, group, modifiers, sets] : positions) {
    out =
        std::ranges::copy(
            std::initializer_list<uint32_t>{keysym, xkb_keysym_to_utf32(keysym), keycode, group, modifiers, sets}, out)
            .out;
  }
  return array;
}

Result readLayout(Seat& seat) {
  const Keymap* changed = seat.layout().refresh();
  const auto positions = changed ? std::optional(changed->positions()) : std::nullopt;
  return [positions, group = seat.layout().activeGroup()](Napi::Env env) {
    Napi::Object layout = Napi::Object::New(env);
    layout["group"] = static_cast<double>(group);
    if (positions) layout["positions"] = toJs(env, *positions);
    return layout;
  };
}

// Adapts a job that has no result.
template <typename Run>
auto quietly(Run run) {
  return [run](auto& device) -> Result { return run(device), nullptr; };
}

}  // namespace

Napi::Value openSeat(const Napi::CallbackInfo& info) {
  const Arguments options(info[0]);
  const std::string kind = options.text("kind");
  const auto open = kind == "own" ? openBackgroundSeat : kind == "borrowed" ? openBorrowedSeat : openForegroundSeat;
  const auto worker = std::make_shared<Worker<Seat>>([open, display = readDisplay(options)] { return open(display); });
  Napi::Object object = Addon::of(info.Env()).expose(info.Env(), worker);

  worker->define(object, "send", [](const Arguments& arguments) {
    return quietly([burst = readBurst(arguments)](Seat& seat) { seat.send(burst); });
  });
  worker->define(object, "leave", [](const Arguments&) {
    return quietly([](Seat& seat) {
      seat.layout().giveBack();
      seat.leave();
    });
  });
  worker->define(object, "layout", [](const Arguments&) { return readLayout; });
  worker->define(object, "borrow", [](const Arguments& arguments) {
    return [keysyms = arguments.ids("keysyms"), deadline = arguments.deadline()](Seat& seat) -> Result {
      return [positions = seat.layout().borrow(keysyms, deadline)](Napi::Env env) { return toJs(env, positions); };
    };
  });
  worker->define(object, "removeIdleSeats", [](const Arguments&) {
    return [](Seat& seat) -> Result {
      return [count = seat.removeIdleSeats()](Napi::Env env) { return Napi::Number::New(env, count); };
    };
  });
  return object;
}

Napi::Value openCamera(const Napi::CallbackInfo& info) {
  const auto worker = std::make_shared<Worker<Camera>>(
      [display = readDisplay(Arguments(info[0]))] { return std::make_unique<Camera>(display); });
  Napi::Object object = Addon::of(info.Env()).expose(info.Env(), worker);

  worker->define(object, "prepare", [](const Arguments& arguments) {
    return [window = arguments.id("window"), waitMs = arguments.number("waitMs")](Camera& camera) -> Result {
      const bool drawn = camera.backing().prepare(window, after(waitMs));
      return [drawn](Napi::Env env) { return Napi::Boolean::New(env, drawn); };
    };
  });
  worker->define(object, "shoot", [](const Arguments& arguments) {
    return quietly(
        [window = arguments.id("window"), area = arguments.rect("area"), popups = arguments.ids("popups"),
         frame = arguments.frame("frame")](Camera& camera) { updateFrame(camera.shoot(window, area, popups), frame); });
  });
  return object;
}

}  // namespace secondseat
