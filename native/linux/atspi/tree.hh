#pragma once

#include <cmath>
#include <deque>

#include "core/geometry.hh"
#include "linux/atspi/pipeline.hh"

namespace secondseat::atspi {

// The bits below are mirrored in src/platform/linux/atspi/flat-tree.ts.
enum Interface : uint32_t { kAction = 1, kText = 2, kEditableText = 4, kValue = 8 };
enum NodeFlag : uint32_t { kScrolledAway = 1, kTextCut = 2, kMasked = 4 };

struct Node {
  Object object;
  std::vector<Node*> children;
  bool present = false;  // False where the node was pruned, vanished, or not read in time.

  uint32_t role = 0, interfaces = 0, flags = 0;
  uint64_t states = 0;
  Rect extents;
  std::string name, description, text;
  std::vector<std::string> actions;
  int64_t textLength = -1, caret = -1, selectionStart = -1, selectionEnd = -1;
  double value = NAN, minimum = NAN, maximum = NAN;
};

// A tree as it crosses to JavaScript: in document order, a row of numbers and a run of NUL-ended strings a node.
struct FlatTree {
  std::vector<double> numbers;
  std::string strings;
  int64_t scrolledAway = 0;
  std::string cut;  // Empty, or why the tree is incomplete: "timeout", "nodes" or "depth".
};

void flatten(const Node& node, FlatTree& into, double parent = -1);

}  // namespace secondseat::atspi
