#include "linux/dbus/message.hh"

namespace secondseat::dbus {
namespace {

const Value kNothing;
const std::string kNoText;
const Value::List kNoList;

Value::List readAll(DBusMessageIter& iterator);

Value read(DBusMessageIter& iterator, int type) {
  if (dbus_type_is_container(type)) {
    DBusMessageIter inner;
    dbus_message_iter_recurse(&iterator, &inner);
    Value::List items = readAll(inner);
    return type == DBUS_TYPE_VARIANT ? std::move(items.front()) : Value{std::move(items)};
  }
  // Reading a descriptor would duplicate it into this process.
  if (type == DBUS_TYPE_UNIX_FD) return {};
  DBusBasicValue basic{};
  dbus_message_iter_get_basic(&iterator, &basic);
  const auto number = [](auto value) { return Value{static_cast<double>(value)}; };
  switch (type) {
    case DBUS_TYPE_STRING:
    case DBUS_TYPE_OBJECT_PATH:
    case DBUS_TYPE_SIGNATURE:
      return {std::string(basic.str)};
    case DBUS_TYPE_BOOLEAN:
    case DBUS_TYPE_UINT32:
      return number(basic.u32);
    case DBUS_TYPE_INT32:
      return number(basic.i32);
    case DBUS_TYPE_DOUBLE:
      return number(basic.dbl);
    default:
      return {};  // AT-SPI uses no other type for anything that is read.
  }
}

Value::List readAll(DBusMessageIter& iterator) {
  Value::List items;
  for (int type; (type = dbus_message_iter_get_arg_type(&iterator)) != DBUS_TYPE_INVALID;) {
    items.push_back(read(iterator, type));
    dbus_message_iter_next(&iterator);
  }
  return items;
}

bool append(DBusMessageIter& iterator, char type, const Value& value) {
  DBusBasicValue basic{};
  switch (type) {
    case DBUS_TYPE_STRING:
      basic.str = const_cast<char*>(value.text().c_str());
      if (!dbus_validate_utf8(basic.str, nullptr)) return false;
      break;
    case DBUS_TYPE_INT32:
    case DBUS_TYPE_UINT32:
      basic.u32 = static_cast<uint32_t>(value.integer());
      break;
    case DBUS_TYPE_DOUBLE:
      basic.dbl = value.number();
      break;
    case DBUS_TYPE_VARIANT: {
      DBusMessageIter inner;
      return dbus_message_iter_open_container(&iterator, type, "d", &inner) && append(inner, DBUS_TYPE_DOUBLE, value) &&
             dbus_message_iter_close_container(&iterator, &inner);
    }
    default:
      return false;
  }
  return dbus_message_iter_append_basic(&iterator, type, &basic);
}

}  // namespace

int64_t Value::integer() const {
  const double value = number();
  return value >= INT32_MIN && value <= UINT32_MAX ? static_cast<int64_t>(value) : 0;
}

const std::string& Value::text() const {
  const auto* text = std::get_if<std::string>(&data);
  return text ? *text : kNoText;
}

const Value::List& Value::list() const {
  const auto* list = std::get_if<List>(&data);
  return list ? *list : kNoList;
}

const Value& Value::operator[](size_t index) const { return index < list().size() ? list()[index] : kNothing; }

const Value& Value::find(std::string_view key) const {
  for (const Value& entry : list()) {
    if (entry[0].text() == key) return entry[1];
  }
  return kNothing;
}

Message encode(const Call& call) {
  const char* destination = call.destination.empty() ? nullptr : call.destination.c_str();
  if ((destination && !dbus_validate_bus_name(destination, nullptr)) ||
      !dbus_validate_path(call.path.c_str(), nullptr) || !dbus_validate_interface(call.interface.c_str(), nullptr) ||
      !dbus_validate_member(call.member.c_str(), nullptr) || call.signature.size() != call.arguments.size()) {
    return nullptr;
  }
  Message message(
      dbus_message_new_method_call(destination, call.path.c_str(), call.interface.c_str(), call.member.c_str()));
  if (!message) return nullptr;
  DBusMessageIter iterator;
  dbus_message_iter_init_append(message.get(), &iterator);
  for (size_t index = 0; index < call.signature.size(); ++index) {
    if (!append(iterator, call.signature[index], call.arguments[index])) return nullptr;
  }
  return message;
}

Value decode(DBusMessage* message) {
  DBusMessageIter iterator;
  dbus_message_iter_init(message, &iterator);
  return {readAll(iterator)};
}

}  // namespace secondseat::dbus
