#include "report/names.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "readers/source_name.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string word_for(const Fingerprint& fingerprint) {
  std::vector<std::string> parts;
  for (const Component component : kComponentsWithLinker) {
    if (!fingerprint[component].empty())
      parts.push_back(fmt::format("{}-{}", to_string(component), fingerprint[component]));
  }
  return join(parts, "_");
}

/// In a merged report, an early stage goes with what was made of it, which comes next.
std::vector<Fingerprint> toolchains_of(const Report& report) {
  std::vector<Fingerprint> toolchains(report.artifacts.size(), report.toolchain);
  if (report.toolchain != Fingerprint()) return toolchains;
  for (size_t index = toolchains.size(); index-- > 0;) {
    const ReportArtifact& artifact = report.artifacts[index];
    const bool has_next = artifact.stage != Stage::kCubin && index + 1 < toolchains.size() &&
                          report.artifacts[index + 1].stage >= artifact.stage &&
                          report.artifacts[index + 1].build == artifact.build;
    toolchains[index] = has_next ? toolchains[index + 1] : artifact.toolchain;
  }
  return toolchains;
}

}  // namespace

std::string_view headline_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kWords = {"PASS", "PASS WITH LIMITATIONS", "FAIL",
                                                      "COULD NOT CHECK"};
  return kWords.at(static_cast<size_t>(verdict));
}

std::string_view word_for(CellState state) {
  constexpr std::array<std::string_view, 5> kWords = {"pass", "known", "FAIL", "REFUSED",
                                                      "NOT RUN"};
  return kWords.at(static_cast<size_t>(state));
}

std::string name_of(const ReportArtifact& artifact) {
  if (!artifact.member.empty()) return fmt::format("{} ({})", artifact.path, artifact.member);
  if (!artifact.assembled) return artifact.path;
  return fmt::format("{} ({} {})", artifact.path, artifact.arch, to_string(artifact.mode));
}

std::string kind_of(const ReportArtifact& artifact) {
  const std::string_view mode = to_string(artifact.mode);
  if (artifact.stage == Stage::kBytecode) return "bytecode " + artifact.format_version;
  if (artifact.stage == Stage::kLlvmIr) return fmt::format("LLVM IR {}", mode);
  return fmt::format("{}{} {}", artifact.stage == Stage::kPtx ? "PTX " : "", artifact.arch, mode);
}

std::string name_of(const MatrixRow& row) {
  return fmt::format("{} {} {}", row.input, row.arch, to_string(row.mode));
}

std::string short_name_of(std::string_view symbol) {
  return abbreviate(demangled(symbol), 2 * kSymbolLimit);
}

std::vector<std::string> toolchain_names(const Report& report) {
  std::vector<std::string> names;
  if (const std::optional<Matrix>& matrix = report.matrix) {
    names.resize(report.artifacts.size());
    for (const Cell& cell : matrix->cells) {
      if (cell.artifact) names[*cell.artifact] = matrix->toolchains[cell.toolchain].name;
    }
  } else {
    for (const Fingerprint& toolchain : toolchains_of(report)) names.push_back(word_for(toolchain));
  }
  return names;
}

std::vector<std::string> fingerprints_of(const Report& report) {
  std::vector<std::string> described;
  if (const std::optional<Matrix>& matrix = report.matrix) {
    for (const MatrixToolchain& toolchain : matrix->toolchains)
      described.push_back(fmt::format("{}: {}", toolchain.name, describe(toolchain.fingerprint)));
    return described;
  }
  for (const Fingerprint& toolchain : toolchains_of(report)) {
    if (toolchain != Fingerprint()) add_once(described, describe(toolchain));
  }
  if (described.empty()) described.push_back(describe(report.toolchain));
  std::vector<std::string> front_ends;
  for (const ReportArtifact& artifact : report.artifacts) {
    for (const Tool& tool : artifact.front_ends) {
      if (!tool.version.empty()) add_once(front_ends, tool.name + ' ' + tool.version + ", ");
    }
  }
  for (std::string& one : described) one.insert(0, join(front_ends, ""));
  return described;
}

std::vector<std::string> upgrade_lines(const Report& report) {
  if (!report.matrix || !report.matrix->upgrade) return {};
  const Upgrade& upgrade = *report.matrix->upgrade;
  const auto listed = [](const std::vector<std::string>& ids) {
    return ids.empty() ? "nothing" : join(ids, ", ");
  };
  return {fmt::format("from {} to {}", report.matrix->toolchains[upgrade.from].name,
                      report.matrix->toolchains[upgrade.to].name),
          "fixed: " + listed(upgrade.fixed), "newly broken: " + listed(upgrade.newly_broken),
          "unchanged: " + listed(upgrade.unchanged)};
}

std::string effect_of(const ReportLimitation& limitation) {
  return fmt::format("A known limitation of this {}; it {}. Remedy: {}", limitation.component,
                     limitation.waived == 0 ? "explains the refusal to assemble"
                                            : "waives " + counted(limitation.waived, "finding"),
                     limitation.remedy);
}

std::string summary_of(const Report& report, const Comparison& comparison) {
  const auto count = [&](Novelty novelty) {
    return std::ranges::count(report.findings, novelty, &ReportFinding::novelty);
  };
  const auto gaps = std::ranges::count_if(report.not_checked, &NotChecked::is_new);
  return fmt::format("{} new, {} fixed, {} unchanged against {}{}", count(Novelty::kNew),
                     comparison.fixed.size(), count(Novelty::kUnchanged), comparison.baseline,
                     gaps > 0 ? "; " + counted(gaps, "new gap") : "");
}

}  // namespace plumbline
