#include "triage/draft.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "report/text_parts.h"
#include "support/json_output.h"
#include "support/text.h"
#include "toolchain/toolchain.h"
#include "triage/probes.h"

namespace plumbline::triage {
namespace {

namespace fs = std::filesystem;

std::string as_pattern(std::string_view symbol) {
  std::string pattern;
  for (const char byte : symbol) {
    if (contains(std::string_view("*?[\\"), byte)) pattern += '\\';
    pattern += byte;
  }
  return pattern;
}

Json symptom_of(const Report& report, const Matrix& matrix, size_t index) {
  const Cause& cause = report.causes[index];
  std::set<uint32_t> offsets;
  std::set<std::string> kernels;
  for (const ReportFinding& finding : report.findings) {
    if (finding.cause != index) continue;
    if (finding.shape.lines_late) offsets.insert(*finding.shape.lines_late);
    if (finding.function) kernels.insert(as_pattern(*finding.function));
  }
  const std::vector<std::string_view> parts = split(cause.symptom, ':');
  const Predicate* predicate = find_predicate(parts.front());
  if (predicate != nullptr && !predicate->takes_lines) return {{"predicate", parts.front()}};
  if (offsets.empty()) offsets = {kAssertOffsets.begin(), kAssertOffsets.end()};
  if (predicate != nullptr)
    return {{"predicate", parts.front()},
            {"operations", Json::array({parts.back()})},
            {"offsets", offsets}};
  // Nothing is known of its shape, so it holds only for these kernels.
  for (const size_t cell : kernels.empty() ? cause.cells : std::vector<size_t>()) {
    const auto input = std::ranges::find(
        report.artifacts, matrix.rows[matrix.cells[cell].row].input, &ReportArtifact::path);
    for (const ReportFunction& function : input->functions)
      kernels.insert(as_pattern(function.symbol));
  }
  return {{"kernels", kernels}};
}

Json entry_for(const Report& report, const Matrix& matrix, size_t index, const Cell& example,
               const std::string& source) {
  const Cause& cause = report.causes[index];
  std::vector<Json> affects;
  std::vector<std::string_view> modes;
  std::vector<std::string> archs;
  for (const size_t place : cause.cells) {
    const Cell& cell = matrix.cells[place];
    const Fingerprint& versions = cell.artifact ? report.artifacts[*cell.artifact].toolchain
                                                : matrix.toolchains[cell.toolchain].fingerprint;
    Json item;
    for (const Component component : kComponents) {
      if (!versions[component].empty())
        item[std::string(to_string(component))] = Json::array({versions[component]});
    }
    add_once(affects, item);
    add_once(modes, to_string(matrix.rows[cell.row].mode));
    add_once(archs, std::string(without_arch_suffix(matrix.rows[cell.row].arch)));
  }
  std::string name = cause.id;
  std::ranges::replace(name, ':', '-');
  Json entry = {{"id", "draft-" + name},
                {"title", title_of(report, matrix, cause)},
                {"component", cause.blame.suspects.front()},
                {"affects", affects},
                {"modes", modes},
                {"archs", archs}};
  if (cause.rules.front() == kRefusal) {
    entry["refusal_exit_code"] = kFailedToCompile;
  } else {
    entry["rules"] = cause.rules;
  }
  entry["symptom"] = symptom_of(report, matrix, index);
  entry["cause"] =
      fmt::format("Not known yet. The evidence points at {}: {}.",
                  join(cause.blame.suspects, " or "), join(cause.blame.evidence, "; "));
  const std::optional<size_t> good = cause.first_fixed ? cause.first_fixed : cause.last_good;
  entry["remedy"] = good ? fmt::format("Use the toolchain {}.", matrix.toolchains[*good].name)
                         : "None is known yet.";
  entry["reproducer"] = {{"source", source}, {"arch", matrix.rows[example.row].arch}};
  return entry;
}

}  // namespace

std::string draft_limitations(const Report& report, const Matrix& matrix, const std::string& path,
                              const std::map<std::string, std::string>& reduced) {
  Json entries = Json::array();
  for (size_t index = 0; index < report.causes.size(); ++index) {
    const Cause& cause = report.causes[index];
    if (cause.limitation || !cause.example_cell) continue;
    const Cell& example = matrix.cells[*cause.example_cell];
    std::string source =
        reduced.contains(cause.id) ? reduced.at(cause.id) : matrix.rows[example.row].input;
    if (std::ranges::count(built_in_probes(), source, &TestCase::name) == 0)
      source = fs::proximate(source, fs::absolute(path).parent_path());
    entries.push_back(entry_for(report, matrix, index, example, source));
  }
  if (entries.empty()) return "";
  return to_text({{"schema_version", kLimitationSchemaVersion}, {"limitations", entries}}, 2) +
         '\n';
}

}  // namespace plumbline::triage
