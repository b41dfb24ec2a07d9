// The part of the walk that finds the visible cells of a table too large to list.
#include "linux/atspi/walk.hh"

namespace secondseat::atspi {
namespace {

constexpr int64_t kProbesPerSide = 12;
constexpr int64_t kMostColumnsUnprobed = 32;

// The smallest range that holds every number added.
struct Range {
  int64_t first = INT32_MAX, last = -1;

  void add(int64_t number) {
    first = std::min(first, number);
    last = std::max(last, number);
  }
};

}  // namespace

Detached Walk::visitTableCells(Node& table, Context context) {
  const auto alive = shared_from_this();
  Pipeline& app = *pipeline_;
  const Object& object = table.object;
  const Pending extents = extentsOf(object);
  const Pending rowsReply = app.property(object, "Table", "NRows");
  const Pending columnsReply = app.property(object, "Table", "NColumns");
  Rect area = toRect(co_await extents);
  const int64_t rowCount = (co_await rowsReply).integer();
  const int64_t columnCount = (co_await columnsReply).integer();
  if (context.clip) area = area.intersection(*context.clip);

  // Headers, scroll bars and blank space hide the true corners, so ask what is at points along the diagonal and
  // down the left edge.
  std::vector<Pending> hits;
  for (int64_t step = 0; step <= kProbesPerSide && !area.empty(); ++step) {
    const int64_t y = area.y + 2 + (area.height - 5) * step / kProbesPerSide;
    for (const int64_t x : {area.x + 2, area.x + 2 + (area.width - 5) * step / kProbesPerSide}) {
      hits.push_back(app.call(object, "Component", "GetAccessibleAtPoint", "iiu", x, y, plan_.coordinates));
    }
  }
  Range rows, columns;
  for (const Pending& hit : hits) {
    const Object cell = Object::from(co_await hit);
    const Pending indexReply = app.call(cell, "Accessible", "GetIndexInParent");
    const dbus::Value index = co_await indexReply;
    if (cell.path == object.path || index.number(-1) < 0) continue;
    const Pending rowReply = app.call(object, "Table", "GetRowAtIndex", "i", index.number());
    const Pending columnReply = app.call(object, "Table", "GetColumnAtIndex", "i", index.number());
    const dbus::Value row = co_await rowReply;
    const dbus::Value column = co_await columnReply;
    if (row.number(-1) < 0 || column.number(-1) < 0) continue;
    rows.add(row.integer());
    columns.add(column.integer());
  }
  if (rows.last < 0) {
    if (!area.empty()) result_.cut = "nodes";
    co_return;
  }

  // The probes can miss up to one step's worth at each end. Cells that turn out not to show are pruned as usual.
  const int64_t slack = (rows.last - rows.first) / (kProbesPerSide - 2) + 1;
  rows = {std::max<int64_t>(rows.first - slack, 0), std::min(rows.last + slack, rowCount - 1)};
  if (columnCount <= kMostColumnsUnprobed) columns = {0, columnCount - 1};
  if (rows.last - rows.first >= plan_.maxNodes / std::max<int64_t>(columns.last - columns.first + 1, 1)) {
    result_.cut = "nodes";
    co_return;
  }

  std::vector<Pending> cells;
  for (int64_t column = columns.first; column <= columns.last; ++column) {
    cells.push_back(app.call(object, "Table", "GetColumnHeader", "i", column));
  }
  const int64_t headers = std::ssize(cells);
  for (int64_t row = rows.first; row <= rows.last; ++row) {
    for (int64_t column = columns.first; column <= columns.last; ++column) {
      cells.push_back(app.call(object, "Table", "GetAccessibleAt", "ii", row, column));
    }
  }
  result_.scrolledAway += std::clamp<int64_t>(rowCount * columnCount - (std::ssize(cells) - headers), 0, INT32_MAX);
  if (plan_.reachScrolledAway) result_.cut = "nodes";
  context.inScroller = true;
  context.partOfScroller = false;
  for (const Pending& cell : cells) descend(table, Object::from(co_await cell), context);
}

}  // namespace secondseat::atspi
