#pragma once

#include <dbus/dbus.h>

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace secondseat::dbus {

// Any D-Bus value. Arrays, structs and dictionary entries are lists; a variant is its content; booleans are numbers.
// Asking for the wrong kind gives an empty value, so that an app's malformed reply reads as "nothing there".
struct Value {
  using List = std::vector<Value>;
  std::variant<std::monostate, double, std::string, List> data;

  bool isNumber() const { return std::holds_alternative<double>(data); }
  double number(double otherwise = 0) const { return isNumber() ? std::get<double>(data) : otherwise; }
  // Zero for anything that is not a 32-bit integer of either sign.
  int64_t integer() const;
  const std::string& text() const;
  const List& list() const;
  const Value& operator[](size_t index) const;
  // The value of a dictionary's entry.
  const Value& find(std::string_view key) const;
};

struct Call {
  std::string destination;  // Empty on a peer-to-peer connection.
  std::string path;
  std::string interface;
  std::string member;
  std::string signature;  // A letter for each argument: s, i, u, d, or v for a double in a variant.
  Value::List arguments;
};

struct Unref {
  void operator()(DBusMessage* message) const { dbus_message_unref(message); }
};
using Message = std::unique_ptr<DBusMessage, Unref>;

// Null where a name, path or string is invalid. libdbus would abort the process over those.
Message encode(const Call& call);

// The message's arguments, as a list.
Value decode(DBusMessage* message);

}  // namespace secondseat::dbus
