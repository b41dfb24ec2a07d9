#include "linux/atspi/walk.hh"

namespace secondseat::atspi {
namespace {

// Past this, GetChildren can hang an app: a spreadsheet claims two billion.
constexpr int64_t kMostChildrenAtOnce = 20'000;
// A table with more cells than this is read by position, since nearly all of them are scrolled away.
constexpr int64_t kMostCellsAtOnce = 400;
constexpr int64_t kLongList = 16;

}  // namespace

Walk::~Walk() {
  for (const Node* root : top_.children) flatten(*root, result_);
  onDone_(std::move(result_), pipeline_->halted());
}

void Walk::start(const std::vector<Object>& roots) {
  for (const Object& root : roots) descend(top_, root, {});
}

void Walk::descend(Node& parent, Object child, const Context& context) {
  if (!child.exists()) return;
  if (std::ssize(nodes_) >= plan_.maxNodes) {
    result_.cut = "nodes";
  } else if (seen_.insert(child.bus + child.path).second) {
    Node& node = nodes_.emplace_back(Node{std::move(child)});
    parent.children.push_back(&node);
    visit(node, context);
  }
}

Pending Walk::extentsOf(const Object& object) {
  return pipeline_->call(object, "Component", "GetExtents", "u", plan_.coordinates);
}

uint16_t Walk::traitsOf(const Node& node) const {
  return node.role < plan_.roleTraits.size() ? plan_.roleTraits[node.role] : 0;
}

bool Walk::saysItAll(const Node& node) const {
  return plan_.menusClosed && (traitsOf(node) & kHoldsMenu || (traitsOf(node) & kButton && !node.name.empty()));
}

// Decides from a node's states, and its extents where those have been read, whether it belongs in the tree.
bool Walk::admit(Node& node, Context& context, bool hasExtents) {
  if (has(node, State::kDefunct)) return false;
  if (context.depth == 0 && plan_.keepHiddenRoots) return true;
  const bool showing = has(node, State::kShowing);
  if (!showing && !has(node, State::kVisible)) return false;
  if (plan_.marksShowing ? !showing : hasExtents && context.clip && context.clip->intersection(node.extents).empty()) {
    // Without a size it was never laid out: a closed page, not a row further down.
    if (!context.inScroller || (!plan_.marksShowing && node.extents.empty())) return false;
    if (!context.scrolledAway) ++result_.scrolledAway;
    context.scrolledAway = true;
    node.flags |= kScrolledAway;
    return plan_.reachScrolledAway;
  }
  return true;
}

Walk::Context Walk::contextInside(const Node& node, Context context) const {
  const uint16_t traits = traitsOf(node);
  const bool clips = context.depth == 0 || traits & kScrolls || plan_.everyParentClips;
  if (traits & kFolds) {
    context.inScroller = false;
    context.clip.reset();
  } else if (clips && !node.extents.empty()) {
    context.clip = context.clip ? context.clip->intersection(node.extents) : node.extents;
  }
  if (traits & kScrolls || plan_.everyParentClips) context.inScroller = true;
  ++context.depth;
  return context;
}

Detached Walk::visit(Node& node, Context context) {
  const auto alive = shared_from_this();
  Pipeline& app = *pipeline_;
  const Object& object = node.object;
  const bool statesOnly = plan_.depth == Plan::Depth::kStates;

  const Pending earlyExtents = plan_.marksShowing ? Pending() : extentsOf(object);
  // In a long list nearly every row is out of view, and its extents alone can tell.
  if (!plan_.marksShowing && context.inScroller && context.clip && !plan_.reachScrolledAway && context.manySiblings) {
    const Rect extents = toRect(co_await earlyExtents);
    if (!extents.empty() && context.clip->intersection(extents).empty()) {
      ++result_.scrolledAway;
      co_return;
    }
  }
  const Pending statesReply = app.call(object, "Accessible", "GetState");
  const dbus::Value states = co_await statesReply;
  const dbus::Value extents = co_await earlyExtents;
  node.extents = toRect(extents);
  if (!states[0].isNumber()) co_return;
  node.states = static_cast<uint64_t>(states[1].integer()) << 32 | static_cast<uint32_t>(states[0].integer());
  if (context.partOfScroller && plan_.marksShowing && !has(node, State::kShowing)) {
    const Pending role = app.call(object, "Accessible", "GetRole");
    node.role = (co_await role).integer();
    if (traitsOf(node) & kScrollBar) co_return;
    // GTK3 asks whether a viewport shows within its own scrolled area, and so says no once that has scrolled.
    if (traitsOf(node) & kScrolls && has(node, State::kVisible) && !context.scrolledAway) {
      node.states |= uint64_t{1} << static_cast<int>(State::kShowing);
    }
  }
  if (!admit(node, context, extents[0].isNumber())) co_return;

  const Pending role = app.call(object, "Accessible", "GetRole");
  int64_t childCount = 0;
  if (plan_.bulkProperties && !statesOnly) {
    const Pending reply = app.properties(object, "Accessible");
    const dbus::Value all = co_await reply;
    node.name = bounded(node, all.find("Name"));
    node.description = bounded(node, all.find("Description"));
    childCount = all.find("ChildCount").integer();
  } else {
    const Pending name = statesOnly ? Pending() : app.property(object, "Accessible", "Name");
    node.role = (co_await role).integer();
    node.name = bounded(node, co_await name);
    // Counting first is a guard against lists too long to ask for, which a layout box never holds.
    const bool counted = !(traitsOf(node) & kLayout) && !saysItAll(node);
    const Pending count = counted ? app.property(object, "Accessible", "ChildCount") : Pending();
    childCount = counted ? (co_await count).integer() : 1;
  }
  node.role = (co_await role).integer();
  if (app.halted()) co_return;

  node.present = true;
  if (!statesOnly) readFields(node, childCount == 0);
  if (childCount <= 0 || saysItAll(node)) co_return;
  if (context.depth < plan_.maxDepth) {
    visitChildren(node, childCount, contextInside(node, context));
  } else {
    result_.cut = "depth";
  }
}

Detached Walk::visitChildren(Node& node, int64_t count, Context context) {
  const auto alive = shared_from_this();
  const bool tooMany = count > kMostChildrenAtOnce;
  if (tooMany || (count > kMostCellsAtOnce && !plan_.reachScrolledAway)) {
    const Pending rows = pipeline_->property(node.object, "Table", "NRows");
    if ((co_await rows).integer() > 0) {
      visitTableCells(node, context);
      co_return;
    }
  }
  if (tooMany) {
    result_.cut = "nodes";
    co_return;
  }
  const Pending reply = pipeline_->call(node.object, "Accessible", "GetChildren");
  const dbus::Value children = co_await reply;
  // A scrolled window holds its content and two bars. A bar that is not needed has not been scrolled away.
  context.partOfScroller = traitsOf(node) & kScrolls && children.list().size() <= 3;
  context.manySiblings = std::ssize(children.list()) > kLongList;
  for (const dbus::Value& child : children.list()) descend(node, Object::from(child), context);
}

}  // namespace secondseat::atspi
