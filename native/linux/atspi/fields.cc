// The part of the walk that fills in one node: its extents, label, actions, text and value.
#include "linux/atspi/walk.hh"

namespace secondseat::atspi {
namespace {

constexpr int64_t kLabelledBy = 2;  // AtspiRelationType
constexpr int64_t kMostActions = 32;
constexpr int64_t kWholeLine = 3;  // AtspiTextGranularity
constexpr size_t kLongestCharacter = 4;

uint32_t interfaceBits(const dbus::Value& names) {
  static constexpr std::pair<std::string_view, Interface> kKnown[] = {
      {".Action", kAction}, {".Text", kText}, {".EditableText", kEditableText}, {".Value", kValue}};
  uint32_t bits = 0;
  for (const dbus::Value& name : names.list()) {
    for (const auto& [suffix, bit] : kKnown) {
      if (name.text().ends_with(suffix)) bits |= bit;
    }
  }
  return bits;
}

bool isClassName(const std::string& name) {
  return (name.starts_with("Gtk") || name.starts_with("Adw")) &&
         std::ranges::all_of(name, [](unsigned char letter) { return std::isalpha(letter); });
}

// Whether a field that holds `text` draws it as one character over and over.
bool isMasked(const std::string& text, const std::string& drawn) {
  const size_t period = (drawn + drawn).find(drawn, 1);
  return drawn != text && (drawn.empty() || period <= kLongestCharacter);
}

}  // namespace

// At most maxText characters of an app's string, cut between characters.
std::string Walk::bounded(Node& node, const dbus::Value& value) const {
  const std::string& text = value.text();
  int64_t characters = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0x80 && ++characters > plan_.maxText) {
      node.flags |= kTextCut;
      return text.substr(0, at);
    }
  }
  return text;
}

Detached Walk::readFields(Node& node, bool leaf) {
  const uint16_t traits = traitsOf(node);
  const bool detail = plan_.depth == Plan::Depth::kDetail;
  const bool editable = has(node, State::kEditable);
  if (plan_.genericNames && isClassName(node.name)) node.name.clear();
  if (traits & kLayout && node.name.empty() && !editable && !detail) co_return;
  const bool caption = traits & kCaption && !node.name.empty() && !detail;
  const bool button = traits & kButton && !node.name.empty() && !detail;

  const Reading reading(*this, node);
  if (button) readActions(node);
  const Pending extents = plan_.marksShowing ? extentsOf(node.object) : Pending();
  const Pending interfaces =
      caption || button ? Pending() : pipeline_->call(node.object, "Accessible", "GetInterfaces");
  const Pending description =
      caption || plan_.bulkProperties ? Pending() : pipeline_->property(node.object, "Accessible", "Description");
  if (plan_.marksShowing) node.extents = toRect(co_await extents);
  if (!plan_.bulkProperties) node.description = bounded(node, co_await description);
  node.interfaces = interfaceBits(co_await interfaces);

  if (node.interfaces & kAction) readActions(node);
  if (node.interfaces & kValue) readValue(node);
  if (node.interfaces & kText && (editable || traits & kField || (leaf && node.name.empty()))) readText(node);
  if (node.name.empty() && node.interfaces && !(traits & kLayout)) readLabel(node);
  if (plan_.genericNames && traits & kTab && !leaf) readTabCaption(node);
}

Detached Walk::readTabCaption(Node& node) {
  const Reading reading(*this, node);
  const Pending child = pipeline_->call(node.object, "Accessible", "GetChildAtIndex", "i", 0);
  const Object caption = Object::from(co_await child);
  const Pending reply = pipeline_->property(caption, "Accessible", "Name");
  const std::string name = bounded(node, co_await reply);
  if (!name.empty() && !isClassName(name)) node.name = name;
}

// A field is often nameless, and points at the label beside it.
Detached Walk::readLabel(Node& node) {
  const Reading reading(*this, node);
  const Pending reply = pipeline_->call(node.object, "Accessible", "GetRelationSet");
  const dbus::Value relations = co_await reply;
  for (const dbus::Value& relation : relations.list()) {
    if (relation[0].integer() != kLabelledBy) continue;
    const Pending name = pipeline_->property(Object::from(relation[1][0]), "Accessible", "Name");
    node.name = bounded(node, co_await name);
    break;
  }
}

Detached Walk::readActions(Node& node) {
  const Reading reading(*this, node);
  const bool detail = plan_.depth == Plan::Depth::kDetail;
  // The bulk call gives translated names, which will do for showing but not for choosing.
  if (plan_.bulkActionNames && !detail) {
    const Pending reply = pipeline_->call(node.object, "Action", "GetActions");
    const dbus::Value actions = co_await reply;
    for (const dbus::Value& action : actions.list()) {
      if (std::ssize(node.actions) < kMostActions) node.actions.push_back(bounded(node, action[0]));
    }
    co_return;
  }
  const Pending countReply = detail ? pipeline_->property(node.object, "Action", "NActions") : Pending();
  const dbus::Value counted = co_await countReply;
  std::vector<Pending> names;
  for (int64_t index = 0; index < (detail ? std::min(counted.integer(), kMostActions) : 1); ++index) {
    names.push_back(pipeline_->call(node.object, "Action", "GetName", "i", index));
  }
  for (const Pending& name : names) node.actions.push_back(bounded(node, co_await name));
}

Detached Walk::readText(Node& node) {
  const Reading reading(*this, node);
  Pipeline& app = *pipeline_;
  const bool detail = plan_.depth == Plan::Depth::kDetail;
  const Pending length = app.property(node.object, "Text", "CharacterCount");
  const Pending caret = detail ? app.property(node.object, "Text", "CaretOffset") : Pending();
  const Pending selections = detail ? app.call(node.object, "Text", "GetNSelections") : Pending();

  const dbus::Value counted = co_await length;
  if (!counted.isNumber()) co_return;
  node.textLength = counted.integer();
  if (node.textLength > 0 && !(traitsOf(node) & kSecret)) {
    if (node.textLength > plan_.maxText) node.flags |= kTextCut;
    // GTK4 reads an end of -1 as "nothing".
    const Pending text = app.call(node.object, "Text", "GetText", "ii", 0, std::min(node.textLength, plan_.maxText));
    const bool suspect = plan_.revealsMaskedText && has(node, State::kEditable) && !has(node, State::kMultiLine);
    const Pending drawn = suspect ? app.call(node.object, "Text", "GetStringAtOffset", "iu", 0, kWholeLine) : Pending();
    node.text = bounded(node, co_await text);
    const dbus::Value line = co_await drawn;
    if (suspect && isMasked(node.text, bounded(node, line))) {
      node.text.clear();
      node.flags |= kMasked;
    }
  }
  if (!detail) co_return;
  node.caret = (co_await caret).integer();
  if ((co_await selections).integer() > 0) {
    const Pending selection = app.call(node.object, "Text", "GetSelection", "i", 0);
    node.selectionStart = (co_await selection).integer();
    node.selectionEnd = selection.body()[1].integer();
  }
}

Detached Walk::readValue(Node& node) {
  const Reading reading(*this, node);
  const Pending value = pipeline_->property(node.object, "Value", "CurrentValue");
  if (plan_.depth == Plan::Depth::kDetail) {
    const Pending minimum = pipeline_->property(node.object, "Value", "MinimumValue");
    const Pending maximum = pipeline_->property(node.object, "Value", "MaximumValue");
    node.minimum = (co_await minimum).number(NAN);
    node.maximum = (co_await maximum).number(NAN);
  }
  node.value = (co_await value).number(NAN);
}

}  // namespace secondseat::atspi
