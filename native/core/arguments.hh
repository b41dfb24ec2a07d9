#pragma once

#include <napi.h>

#include <span>
#include <string>

#include "core/clock.hh"
#include "core/image.hh"

namespace secondseat {

// The one object that every native method takes. TypeScript has validated it; a wrong type throws a TypeError.
class Arguments {
 public:
  explicit Arguments(Napi::Value value) : object_(value.As<Napi::Object>()) {}

  Napi::Value value(const char* key) const { return object_.Get(key); }
  bool has(const char* key) const { return !value(key).IsUndefined(); }
  bool flag(const char* key) const { return value(key).ToBoolean(); }
  double number(const char* key) const { return value(key).As<Napi::Number>(); }
  int64_t integer(const char* key) const { return value(key).As<Napi::Number>(); }
  uint32_t id(const char* key) const { return value(key).As<Napi::Number>(); }
  std::string text(const char* key) const { return value(key).As<Napi::String>(); }
  Instant deadline() const { return after(number("timeoutMs")); }

  Point point(const char* key) const {
    const Arguments point(value(key));
    return {point.integer("x"), point.integer("y")};
  }

  Rect rect(const char* key) const {
    const Arguments rect(value(key));
    return {rect.integer("x"), rect.integer("y"), rect.integer("width"), rect.integer("height")};
  }

  // A view of a typed array's own memory.
  template <typename Element>
  std::span<Element> view(const char* key) const {
    auto array = value(key).As<Napi::TypedArrayOf<Element>>();
    return {array.Data(), array.ElementLength()};
  }

  Frame frame(const char* key) const {
    const Arguments frame(value(key));
    return {frame.integer("width"),       frame.integer("height"),       frame.integer("bandHeight"),
            frame.flag("fresh"),          frame.view<uint8_t>("pixels"), frame.view<uint8_t>("rows"),
            frame.view<uint32_t>("sums"), frame.view<uint8_t>("changed")};
  }

  template <typename Read>
  auto list(const char* key, Read read) const {
    const auto array = value(key).As<Napi::Array>();
    std::vector<decltype(read(Napi::Value()))> items;
    for (uint32_t index = 0; index < array.Length(); ++index) items.push_back(read(array.Get(index)));
    return items;
  }

  std::vector<uint32_t> ids(const char* key) const {
    return list(key, [](Napi::Value item) { return item.As<Napi::Number>().Uint32Value(); });
  }

  std::vector<std::string> texts(const char* key) const {
    return list(key, [](Napi::Value item) { return item.As<Napi::String>().Utf8Value(); });
  }

 private:
  Napi::Object object_;
};

}  // namespace secondseat
