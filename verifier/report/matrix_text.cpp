#include <algorithm>
#include <map>
#include <span>

#include <fmt/core.h>

#include "report/grid.h"
#include "report/names.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kRowsShown = 40;
constexpr size_t kReasonsShown = 5;

using Table = std::vector<std::vector<std::string>>;

std::string table_text(const Table& table) {
  std::vector<size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], printable(row[column]).size());
  }
  return join(table, "", [&](const std::vector<std::string>& row) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:<{}}  ", printable(row[column]), widths[column]);
    return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  });
}

Table table_of(const Matrix& matrix, std::string corner) {
  Table table = {{std::move(corner)}};
  for (const MatrixToolchain& toolchain : matrix.toolchains)
    table.front().push_back(toolchain.name);
  return table;
}

std::string totals_text(const Matrix& matrix) {
  std::map<CellState, std::vector<size_t>> totals;
  for (const Cell& cell : matrix.cells)
    ++totals.try_emplace(cell.state, matrix.toolchains.size()).first->second[cell.toolchain];
  Table table = table_of(matrix, "cells");
  for (const auto& [state, counts] : totals) {
    table.push_back({std::string(word_for(state))});
    for (const size_t count : counts) table.back().push_back(std::to_string(count));
  }
  return table_text(table);
}

/// Of a large matrix, only the first rows that are not sound.
std::string grid_text(const Grid& grid, const Matrix& matrix) {
  const bool is_large = grid.rows().size() > kRowsShown;
  Table table = table_of(matrix, "input");
  for (const Grid::Row row : grid.rows()) {
    if (table.size() > kRowsShown || (is_large && Grid::is_sound(row))) continue;
    table.push_back({name_of(matrix.rows[row.front().row])});
    for (const Cell& cell : row) table.back().push_back(grid.label_of(cell));
  }
  return (is_large ? totals_text(matrix) : "") + (table.size() > 1 ? table_text(table) : "");
}

std::string reasons_text(const Matrix& matrix) {
  std::vector<std::string> reasons;
  for (const Cell& cell : matrix.cells) {
    if (cell.state != CellState::kNotRun || reasons.size() == kReasonsShown) continue;
    add_once(reasons, printable(fmt::format("not run on {}: {}",
                                            matrix.toolchains[cell.toolchain].name, cell.reason)) +
                          '\n');
  }
  return join(reasons, "");
}

std::string fate_text(const OperationFate& operation) {
  return operation.fate + (operation.lines_late.empty() ? "" : " +") +
         join(operation.lines_late, ",", [](uint32_t offset) { return std::to_string(offset); });
}

/// Operations that fare alike share a line.
std::string operations_text(const Matrix& matrix, std::span<const Cell> cells) {
  std::map<std::string, std::vector<std::string>> fates;
  for (const Cell& cell : cells) {
    for (const OperationFate& operation : cell.operations) {
      fates.try_emplace(operation.op, cells.size(), "-").first->second[cell.toolchain] =
          fate_text(operation);
    }
  }
  if (fates.empty()) return "";
  std::map<std::vector<std::string>, std::vector<std::string>> alike;
  for (const auto& [op, row] : fates) alike[row].push_back(op);
  Table table = table_of(matrix, "");
  std::ranges::rotate(table.front(), table.front().begin() + 1);
  for (const auto& [row, names] : alike) table.emplace_back(row).push_back(join(names, " "));
  return "\n" + printable("operations of " + name_of(matrix.rows[cells.front().row])) + '\n' +
         table_text(table);
}

const ReportLimitation* limitation_of(const Report& report, const Cause& cause) {
  const auto found =
      std::ranges::find(report.limitations, cause.limitation.value_or(""), &ReportLimitation::id);
  return found != report.limitations.end() ? &*found : nullptr;
}

}  // namespace

std::string matrix_text(const Report& report, const Matrix& matrix) {
  std::string text =
      matrix.shards > 1 ? fmt::format("shard {} of {}\n", matrix.shard, matrix.shards) : "";
  for (const std::string& toolchain : fingerprints_of(report))
    text += printable("toolchain " + toolchain) + '\n';
  const Grid grid(report, matrix);
  text += '\n' + grid_text(grid, matrix) + reasons_text(matrix);
  for (const Grid::Row row : grid.rows()) text += operations_text(matrix, row);
  return text;
}

std::string title_of(const Report& report, const Matrix& matrix, const Cause& cause) {
  if (const ReportLimitation* known = limitation_of(report, cause)) return known->title;
  if (cause.example_finding) return report.findings[*cause.example_finding].message;
  return cause.example_cell ? matrix.cells[*cause.example_cell].reason : "";
}

std::string cause_text(const Report& report, const Matrix& matrix, const Cause& cause) {
  const auto paragraph = [](const std::string& words, std::string_view indent = "  ") {
    return wrap(printable(words), indent);
  };
  std::string text = paragraph("rules: " + join(cause.rules, ", "));
  if (cause.first_bad) text += printable("  " + versions_of(matrix, cause)) + '\n';
  if (cause.example_cell) {
    const Cell& cell = matrix.cells[*cause.example_cell];
    text += paragraph(fmt::format("for example {} on {}", name_of(matrix.rows[cell.row]),
                                  matrix.toolchains[cell.toolchain].name));
  }
  if (cause.example_finding) {
    const ReportFinding& finding = report.findings[*cause.example_finding];
    if (!cause.example_cell) text += paragraph("in " + report.artifacts[finding.artifact].path);
    text += chains_text(finding);
  }
  const Blame& blame = cause.blame;
  text += paragraph(
      fmt::format("blame: {}{}{}", join(blame.suspects, " or "),
                  blame.is_incompatible ? ", as incompatible with this tileiras" : "",
                  blame.suspects.size() > 1 ? "; the evidence cannot separate them" : ""));
  for (const std::string& fact : blame.evidence) text += printable("    " + fact) + '\n';
  if (const ReportLimitation* known = limitation_of(report, cause)) {
    text += paragraph(
        fmt::format("A known limitation of {}. Remedy: {}", known->component, known->remedy));
  }
  return text;
}

}  // namespace plumbline
