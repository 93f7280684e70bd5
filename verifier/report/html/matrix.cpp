#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "report/grid.h"
#include "report/html/parts.h"
#include "report/markup.h"
#include "report/names.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline::html {
namespace {

/// What the cell says of itself, and one finding for each of its causes.
std::string cell_text(const Report& report, const Cell& cell,
                      const std::vector<const ReportFinding*>& examples) {
  std::string text;
  if (!cell.reason.empty()) text += printable(cell.reason) + '\n';
  if (cell.limitation) text += printable("the known limitation " + *cell.limitation) + '\n';
  if (!cell.rewritten_to.empty()) text += printable("given bytecode " + cell.rewritten_to) + '\n';
  for (const ReportFinding* finding : examples) {
    text += printable(fmt::format("{}. {}: {}", finding->cause + 1,
                                  finding->limitation.value_or(finding->rule), finding->message)) +
            '\n' + chains_text(*finding);
  }
  if (cell.artifact) {
    for (const ReportFunction& function : report.artifacts[*cell.artifact].functions) {
      const Share chains = function.coverage.chains.value_or(Share());
      text += printable(fmt::format("{}: {} of {} chains kept", short_name_of(function.symbol),
                                    chains.kept, chains.total)) +
              '\n';
    }
  }
  for (const OperationFate& operation : cell.operations)
    text += printable(operation.op + ": " + operation.fate) + '\n';
  return text;
}

}  // namespace

std::string matrix_section(const Report& report, const Matrix& matrix) {
  constexpr std::array<std::string_view, 5> kTones = {"good", "known", "bad", "bad", "quiet"};
  std::vector<std::vector<const ReportFinding*>> examples(report.artifacts.size() + 1);
  for (const ReportFinding& finding : report.findings) {
    std::vector<const ReportFinding*>& known = examples[finding.artifact];
    if (std::ranges::count(known, finding.cause, &ReportFinding::cause) == 0)
      known.push_back(&finding);
  }
  const Grid grid(report, matrix);
  std::string rows = R"(<tr><th scope="col">input</th>)";
  for (const MatrixToolchain& toolchain : matrix.toolchains)
    rows += fmt::format(R"(<th scope="col">{}</th>)", xml_text(toolchain.name));
  rows += "</tr>\n";
  for (const Grid::Row row : grid.worst_first()) {
    rows += fmt::format(R"(<tr><th scope="row">{}</th>)",
                        xml_text(name_of(matrix.rows[row.front().row])));
    for (const Cell& cell : row) {
      const std::string text =
          cell_text(report, cell, examples[cell.artifact.value_or(report.artifacts.size())]);
      rows += fmt::format(
          R"(<td class="cell">{}</td>)",
          details(badge(kTones.at(static_cast<size_t>(cell.state)), grid.label_of(cell)),
                  preformatted(text)));
    }
    rows += "</tr>\n";
  }
  const auto item = [](const Cause& cause) {
    return fmt::format("<li><code>{}</code></li>", xml_text(cause.id));
  };
  return (matrix.shards > 1 ? fmt::format("<p>Shard {} of {}.</p>\n", matrix.shard, matrix.shards)
                            : "") +
         fmt::format("<ol>{}</ol>\n", join(report.causes, "", item)) + table("Matrix", rows);
}

}  // namespace plumbline::html
