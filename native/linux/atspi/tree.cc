#include "linux/atspi/tree.hh"

namespace secondseat::atspi {

void flatten(const Node& node, FlatTree& into, double parent) {
  if (!node.present) return;
  const auto row = [](auto... fields) { return std::vector<double>{static_cast<double>(fields)...}; };
  const auto numbers =
      row(parent, node.role, node.states & UINT32_MAX, node.states >> 32, node.interfaces, node.flags, node.extents.x,
          node.extents.y, node.extents.width, node.extents.height, node.textLength, node.caret, node.selectionStart,
          node.selectionEnd, node.value, node.minimum, node.maximum, node.actions.size());
  const double index = into.numbers.size() / numbers.size();
  into.numbers.insert(into.numbers.end(), numbers.begin(), numbers.end());

  // A D-Bus string cannot hold a NUL.
  const auto add = [&](const std::string& text) { into.strings.append(text).push_back('\0'); };
  for (const auto* text : {&node.object.bus, &node.object.path, &node.name, &node.description, &node.text}) add(*text);
  for (const std::string& action : node.actions) add(action);

  for (const Node* child : node.children) flatten(*child, into, index);
}

}  // namespace secondseat::atspi
