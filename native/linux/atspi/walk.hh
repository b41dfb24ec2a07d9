#pragma once

#include <unordered_set>

#include "linux/atspi/tree.hh"

namespace secondseat::atspi {

// What the walk needs to know of a role. The table is in src/platform/linux/atspi/roles.ts.
enum RoleTrait : uint16_t {
  kLayout = 1,   // Of no interest unless it has a name.
  kCaption = 2,  // Its name and extents are all there is to it.
  kScrolls = 4,  // Clips what is inside, and what is hidden inside has been scrolled away.
  kFolds = 8,    // What is hidden inside is closed, not scrolled away; what shows may lie outside it.
  kSecret = 16,  // Its text is never asked for.
  kField = 32,   // Its text is its value, even where it cannot be edited.
  kTab = 64,
  kScrollBar = 128,
  kButton = 256,     // It has actions and nothing else, and what is inside it only repeats its name.
  kHoldsMenu = 512,  // What is inside it shows only in a window of its own.
};

struct Plan {
  enum class Depth { kStates, kOutline, kDetail };  // States alone; what a tree shows; all that an action needs.

  Depth depth;
  std::vector<uint16_t> roleTraits;
  int64_t maxDepth, maxNodes, maxText;
  bool reachScrolledAway;
  bool keepHiddenRoots;
  bool menusClosed;  // The window has no popup, and its toolkit shows menus nowhere else.

  // What the toolkit can be trusted with.
  bool bulkProperties, bulkActionNames;
  bool marksShowing;  // Else everything visible claims to show, and extents decide.
  bool everyParentClips;
  bool genericNames;       // A widget with no name gives that of its class, and a tab gives "Tab".
  bool revealsMaskedText;  // A field that masks its text has the role of any other, and hands the text out.
  uint32_t coordinates;
};

// Reads the trees under some roots, every node concurrently, and prunes what is not showing before it costs calls.
// The result is delivered when the last node has finished, which is when this object dies.
class Walk : public std::enable_shared_from_this<Walk> {
 public:
  using OnDone = std::function<void(FlatTree, const std::optional<Failure>& halted)>;

  Walk(std::shared_ptr<Pipeline> pipeline, Plan plan, OnDone onDone)
      : pipeline_(std::move(pipeline)), plan_(std::move(plan)), onDone_(std::move(onDone)) {}
  ~Walk();

  void start(const std::vector<Object>& roots);

 private:
  // What a node inherits from its ancestors.
  struct Context {
    int64_t depth = 0;
    std::optional<Rect> clip;
    bool inScroller = false;
    bool scrolledAway = false;
    bool partOfScroller = false;
    bool manySiblings = false;
  };

  void descend(Node& parent, Object child, const Context& context);
  Pending extentsOf(const Object& object);
  uint16_t traitsOf(const Node& node) const;
  // Whether nothing inside the node can add to it.
  bool saysItAll(const Node& node) const;
  bool admit(Node& node, Context& context, bool hasExtents);
  Context contextInside(const Node& node, Context context) const;

  Detached visit(Node& node, Context context);
  Detached visitChildren(Node& node, int64_t count, Context context);
  Detached visitTableCells(Node& table, Context context);

  // In fields.cc.
  Detached readFields(Node& node, bool leaf);
  Detached readLabel(Node& node);
  Detached readTabCaption(Node& node);
  Detached readActions(Node& node);
  Detached readText(Node& node);
  Detached readValue(Node& node);
  std::string bounded(Node& node, const dbus::Value& text) const;

  // Held by each coroutine that fills a node: keeps the walk alive, and drops the node if its reads were cut short.
  class Reading {
   public:
    Reading(Walk& walk, Node& node) : walk_(walk.shared_from_this()), node_(node) {}
    ~Reading() {
      if (walk_->pipeline_->halted()) node_.present = false;
    }

   private:
    std::shared_ptr<Walk> walk_;
    Node& node_;
  };

  std::shared_ptr<Pipeline> pipeline_;
  Plan plan_;
  OnDone onDone_;
  Node top_;
  std::deque<Node> nodes_;
  std::unordered_set<std::string> seen_;
  FlatTree result_;
};

// AtspiStateType.
enum class State { kDefunct = 6, kEditable = 7, kMultiLine = 17, kShowing = 25, kVisible = 30 };

inline bool has(const Node& node, State state) { return node.states >> static_cast<int>(state) & 1; }

inline Rect toRect(const dbus::Value& value) {
  return {value[0].integer(), value[1].integer(), value[2].integer(), value[3].integer()};
}

}  // namespace secondseat::atspi
