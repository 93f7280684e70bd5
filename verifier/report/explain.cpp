#include "report/explain.h"

#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string describe_versions(const AffectedVersions& versions) {
  return join(versions, " with ", [](const ToolVersions& one) {
    return fmt::format("{} {}", one.tool, join(one.versions, ", "));
  });
}

std::string describe_symptom(const Symptom& symptom) {
  std::vector<std::string> parts;
  const auto add_list = [&](std::string_view label, const std::string& list) {
    if (!list.empty()) parts.push_back(fmt::format("{} {}", label, list));
  };
  if (symptom.predicate != nullptr) parts.emplace_back(symptom.predicate->description);
  add_list("operations", join(symptom.arguments.operations, ", "));
  add_list("offsets",
           join(symptom.arguments.offsets, ", ", [](uint32_t n) { return std::to_string(n); }));
  add_list("files", join(symptom.files, ", "));
  add_list("kernels", join(symptom.kernels, ", "));
  return join(parts, "; ");
}

std::string explain_limitation(const Limitation& entry) {
  std::string text =
      printable(fmt::format("{} (limitation of {})", entry.id, entry.component)) + '\n';
  text += wrap(printable(entry.title), "");
  const auto section = [&](std::string_view label, const std::string& body) {
    if (!body.empty()) text += fmt::format("\n{}\n{}", label, wrap(printable(body), "  "));
  };
  section("Cause", entry.cause);
  section("Remedy", entry.remedy);
  section("Versions", join(entry.affects, "; ", describe_versions));
  section("Modes", join(entry.modes, ", ", [](Mode mode) { return to_string(mode); }));
  section("Architectures", join(entry.archs, ", "));
  section("Waives", entry.rules.empty() ? "nothing: it explains a refusal to assemble"
                                        : join(entry.rules, ", "));
  if (entry.mechanism != nullptr) {
    section("Predicts, with the PTX and the stage before it",
            std::string(entry.mechanism->description));
  }
  section(entry.mechanism != nullptr ? "Symptom, where nothing can be predicted" : "Symptom",
          describe_symptom(entry.symptom));
  const Reproducer& reproducer = entry.reproducer;
  section("Reproducer",
          reproducer.source +
              (reproducer.kernels.empty() ? "" : ": " + join(reproducer.kernels, ", ")) +
              (reproducer.arch.empty() ? "" : ", on " + reproducer.arch));
  return text;
}

std::string explain_gap(const GapKind& kind) {
  const std::vector<std::string_view> stopped = rules_stopped_by(kind);
  return fmt::format(
      "{} (gap, {})\n{}\n{}{}", kind.id, to_string(kind.severity), wrap(kind.summary, ""),
      kind.can_be_closed ? "--fail-on unchecked fails on it.\n" : "No file or option closes it.\n",
      stopped.empty() ? "" : wrap("It stops " + join(stopped, ", ") + '.', ""));
}

}  // namespace

std::string explain_all(const LimitationTable& table) {
  std::string text = "Rules\n";
  for (const Rule* rule : all_rules()) {
    text += fmt::format("  {:<26} {:<8} {}\n", rule->id, to_string(rule->severity), rule->summary);
  }
  text += "\nLimitations\n";
  for (const Limitation& entry : table.entries()) {
    text += printable(fmt::format("  {:<35} {}", entry.id, entry.title)) + '\n';
  }
  text += "\nGaps\n";
  for (const GapKind& kind : all_gap_kinds())
    text += fmt::format("  {:<26} {:<8} {}\n", kind.id, to_string(kind.severity), kind.summary);
  return text;
}

std::string explain(std::string_view id, const LimitationTable& table) {
  if (const Rule* rule = find_rule(id)) {
    return fmt::format("{} ({})\n{}\n{}", rule->id, to_string(rule->severity),
                       wrap(rule->summary, ""), wrap(rule->explanation, ""));
  }
  if (const Limitation* entry = table.find(id)) return explain_limitation(*entry);
  if (const GapKind* kind = find_gap_kind(id)) return explain_gap(*kind);
  fail("\"{}\" is neither a rule nor a limitation, nor a gap; `plumbline explain` lists them", id);
}

}  // namespace plumbline
