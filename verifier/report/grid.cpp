#include "report/grid.h"

#include <algorithm>

#include <fmt/core.h>

#include "report/names.h"
#include "support/text.h"

namespace plumbline {

Grid::Grid(const Report& report, const Matrix& matrix)
    : matrix_(matrix), causes_(matrix.cells.size()) {
  const size_t width = matrix.toolchains.size();
  for (size_t first = 0; first < matrix.cells.size(); first += width)
    rows_.push_back(Row(matrix.cells).subspan(first, width));
  for (size_t cause = 0; cause < report.causes.size(); ++cause) {
    for (const size_t cell : report.causes[cause].cells) causes_[cell].push_back(cause);
  }
}

std::vector<Grid::Row> Grid::worst_first() const {
  std::vector<Row> rows = rows_;
  std::ranges::stable_sort(rows, {}, is_sound);
  return rows;
}

bool Grid::is_sound(Row row) {
  return std::ranges::all_of(row, [](const Cell& cell) { return cell.state <= CellState::kKnown; });
}

const std::vector<size_t>& Grid::sources_of(const Cell& cell) const {
  return causes_[&cell - matrix_.cells.data()];
}

std::string Grid::label_of(const Cell& cell) const {
  const std::vector<size_t>& causes = sources_of(cell);
  return fmt::format("{}{}{}", word_for(cell.state), causes.empty() ? "" : " ",
                     join(causes, ",", [](size_t cause) { return std::to_string(cause + 1); }));
}

std::string versions_of(const Matrix& matrix, const Cause& cause) {
  if (!cause.first_bad) return "";
  const auto name = [&](size_t toolchain) { return matrix.toolchains[toolchain].name; };
  return fmt::format(
      "first bad {}{}; {}; in {}", name(*cause.first_bad),
      cause.last_good ? ", after " + name(*cause.last_good) : " (no older one passes)",
      cause.first_fixed ? "first fixed " + name(*cause.first_fixed) : "not fixed",
      counted(cause.cells.size(), "cell"));
}

}  // namespace plumbline
