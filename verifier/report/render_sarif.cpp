#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include "report/identity.h"
#include "report/names.h"
#include "report/render.h"
#include "report/text_parts.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline {
namespace {

// GitHub's limits.
constexpr size_t kResultLimit = 5000;
constexpr size_t kRunLimit = 20;
constexpr size_t kDescriptionLimit = 1000;
constexpr size_t kFlowLimit = 500;
/// An upload may have 10 MB once it is compressed. Results that fit uncompressed always do.
constexpr size_t kUploadLimit = 9'000'000;
constexpr size_t kAlertTextLimit = 4000;

enum class SarifReader : uint8_t { kAny, kCodeScanning };

/// Braces would be placeholders, and `[text](target)` a link.
Json message(std::string_view printable_lines) {
  const std::string text = replace_all(replace_all(trim(printable_lines), "{", "{{"), "}", "}}");
  return {{"text", replace_all(text, "](", "\\x5d(")}};
}

std::string uri_of(std::string_view path) {
  std::string uri;
  for (const char byte : path) {
    const bool is_safe =
        std::isalnum(static_cast<uint8_t>(byte)) != 0 || contains(std::string_view("/-._~"), byte);
    uri += is_safe ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<uint8_t>(byte));
  }
  return uri;
}

Json location(const Place& place) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(place.path)}, {"uriBaseId", "%SRCROOT%"}}},
            {"region", {{"startLine", std::max(place.line, 1U)}}}}}};
}

/// A result must have a place, though its file may lie outside the repository.
Place stand_in_for(std::string_view path) {
  return {std::string(base_name(path))};
}

/// From the kernel inwards. A frame outside the repository is told at the nearest place before it.
Json code_flow(std::string_view title, const std::vector<ReportFrame>& chain, Place place) {
  Json steps = Json::array();
  for (size_t index = std::min(chain.size(), kFlowLimit); index-- > 0;) {
    const ReportFrame& frame = chain[index];
    const FramePattern& fields = frame.fields;
    if (frame.path && frame.source) place = {*frame.path, fields.line.value_or(1)};
    Json step = location(place);
    step["message"] = message(
        printable(fields.is_gap ? "..."
                                : fmt::format("{} {}:{}", fields.subprogram.value_or("code at"),
                                              base_name(fields.file.value_or("*")),
                                              fields.line.value_or(0))));
    steps.push_back({{"location", step}, {"nestingLevel", steps.size()}});
  }
  return {{"message", message(title)}, {"threadFlows", Json::array({{{"locations", steps}}})}};
}

Json rule_json(const std::string& id) {
  const Rule* rule = find_rule(id);
  const GapKind* gap = find_gap_kind(id);
  std::string summary = gap != nullptr ? std::string(gap->summary) : printable(id);
  if (rule != nullptr) summary = rule->summary;
  const std::string explanation = rule != nullptr ? std::string(rule->explanation) : summary;
  return {{"id", printable(id)},
          {"shortDescription", message(summary)},
          {"fullDescription", message(abbreviate(explanation, kDescriptionLimit))},
          {"help", message(explanation)},
          {"defaultConfiguration",
           {{"level", to_string(rule != nullptr ? rule->severity : Severity::kError)}}}};
}

Json notification(std::string_view level, std::string_view text) {
  return {{"level", level}, {"message", message(printable(text))}};
}

struct Run {
  std::vector<std::string> rules;
  Json results = Json::array();

  Json& add(const std::string& rule, Severity level, std::string_view text, const Place& place,
            const std::string& identity) {
    add_once(rules, rule);
    results.push_back({{"ruleId", printable(rule)},
                       {"ruleIndex", std::ranges::find(rules, rule) - rules.begin()},
                       {"level", to_string(level)},
                       {"message", message(text)},
                       {"locations", Json::array({location(place)})},
                       // GitHub reads only the first.
                       {"partialFingerprints",
                        {{"primaryLocationLineHash", identity}, {"plumbline/v1", identity}}}});
    return results.back();
  }
};

void keep_within_upload(Json& results) {
  size_t size = 0;
  const auto past = std::ranges::find_if(results, [&](const Json& result) {
    return (size += to_text(result, -1).size()) > kUploadLimit;
  });
  results.erase(past, results.end());
}

class SarifRenderer {
 public:
  SarifRenderer(const Report& report, SarifReader reader)
      : report_(report),
        is_for_alerts_(reader == SarifReader::kCodeScanning),
        identities_(identities_of(report)),
        toolchains_(toolchain_names(report)) {}

  Json render() {
    // A toolchain without results needs its run too, which closes its earlier alerts.
    for (const std::string& toolchain : toolchains_) run_of(toolchain);
    if (runs_.empty()) run_of("");
    if (is_for_alerts_) {
      for (const Rule* rule : all_rules()) run_of("").rules.emplace_back(rule->id);
    }
    if (report_.matrix) add_refusals(*report_.matrix);
    add_gaps();
    std::vector<size_t> order(report_.findings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t index) {
      const ReportFinding& finding = report_.findings[index];
      return std::tuple(finding.fails, finding.counts(), finding.is_new(), finding.severity);
    });
    for (const size_t index : order) {
      const ReportFinding& finding = report_.findings[index];
      // GitHub ignores suppressions, and would open an alert.
      if (is_for_alerts_ && !finding.counts() && !finding.fails) continue;
      if (++results_ <= kResultLimit) add_finding(finding, identities_[index]);
    }
    if (is_for_alerts_) keep_within_upload(run_of("").results);
    return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs",
             json_array(runs_, [&](const auto& one) { return run_json(one.first, one.second); })}};
  }

 private:
  /// Alerts share one run. GitHub closes one only by a later run of its category, and after an
  /// upgrade the old toolchain would have none.
  Run& run_of(const std::string& toolchain) {
    if (is_for_alerts_) return runs_[""];
    const std::string category =
        toolchain.empty() ? "front-end" : replace_all(printable(toolchain), "/", "_");
    return runs_[runs_.contains(category) || runs_.size() + 1 < kRunLimit ? category : "others"];
  }

  void add_refusals(const Matrix& matrix) {
    for (const Cause& cause : report_.causes) {
      if (!cause.is_unexplained_refusal()) continue;
      for (const size_t index : cause.cells) {
        if (++results_ > kResultLimit) continue;
        const Cell& cell = matrix.cells[index];
        const MatrixRow& row = matrix.rows[cell.row];
        const std::string& toolchain = matrix.toolchains[cell.toolchain].name;
        const std::string name = name_of(row) + (is_for_alerts_ ? " on " + toolchain : "");
        run_of(toolchain).add(std::string(kRefusal), Severity::kError,
                              printable(name + ": " + cell.reason), stand_in_for(row.input),
                              uri_of(name));
      }
    }
  }

  void add_gaps() {
    for (const Problem& problem : problems_of(report_)) {
      if (problem.gaps.empty() || report_.artifacts.empty()) continue;
      ++results_;
      const size_t artifact = problem.gaps.front()->artifact.value_or(0);
      run_of(toolchains_[artifact])
          .add(problem.id, problem.severity,
               printable(problem.title) + '\n' + problem_text(report_, problem),
               stand_in_for(report_.artifacts[artifact].path), uri_of(problem.id));
    }
  }

  void add_finding(const ReportFinding& finding, const std::string& identity) {
    const Place place =
        finding.place.value_or(stand_in_for(report_.artifacts[finding.artifact].path));
    const Severity level =
        finding.counts() ? finding.severity : std::min(finding.severity, Severity::kWarning);
    const std::string text = printable(finding.message) + '\n' + finding_text(report_, finding) +
                             headline_text(report_, finding);
    Json& result =
        run_of(toolchains_[finding.artifact])
            .add(finding.rule, level, is_for_alerts_ ? abbreviate(text, kAlertTextLimit) : text,
                 place, identity);
    if (!finding.chain.empty())
      result["codeFlows"].push_back(code_flow("actual", finding.chain, place));
    if (!finding.expected.empty())
      result["codeFlows"].push_back(
          code_flow(std::string(finding.label_of_expected()), finding.expected, place));
    if (const Headline* headline = report_.headline_of(finding))
      result["properties"] = {{"cause", finding.cause}, {"headline", printable(headline->title)}};
    if (finding.novelty) result["baselineState"] = to_string(*finding.novelty);
    if (finding.counts() || finding.fails) return;
    const std::string reason = finding.limitation
                                   ? "the known limitation " + *finding.limitation
                                   : "the manifest expects it: " + finding.accepted.value_or("");
    result["suppressions"].push_back({{"kind", "external"}, {"justification", printable(reason)}});
  }

  Json run_json(const std::string& category, const Run& run) const {
    Json notifications = Json::array();
    for (const std::string& error : report_.errors)
      notifications.push_back(notification("error", error));
    for (const ReportLimitation& limitation : report_.limitations)
      notifications.push_back(notification(
          "warning",
          fmt::format("{}: {}. {}", limitation.id, limitation.title, effect_of(limitation))));
    for (const GapSummary& gap : summarise_gaps(report_)) {
      notifications.push_back(notification("note", "not checked: " + gap.items));
      notifications.back()["descriptor"] = {{"id", printable(gap.id)}};
    }
    const size_t shown = is_for_alerts_ ? run.results.size() : kResultLimit;
    if (results_ > shown) {
      notifications.push_back(notification(
          "warning",
          fmt::format("Only the first {} of {} results are here. The JSON report has all.", shown,
                      results_)));
    }
    const Json driver = {{"name", "Plumbline"},
                         {"semanticVersion", PLUMBLINE_VERSION},
                         {"rules", json_array(run.rules, rule_json)}};
    const Json invocation = {{"executionSuccessful", report_.verdict != Verdict::kError},
                             {"exitCode", exit_code_of(report_.verdict)},
                             {"toolExecutionNotifications", notifications}};
    Json written = {{"tool", {{"driver", driver}}}};
    // For alerts, the category is left to the upload.
    if (!is_for_alerts_)
      written["automationDetails"] = {{"id", fmt::format("plumbline/{}/", category)}};
    written["invocations"] = Json::array({invocation});
    written["results"] = run.results;
    return written;
  }

  const Report& report_;
  bool is_for_alerts_;
  std::vector<std::string> identities_;
  std::vector<std::string> toolchains_;
  std::map<std::string, Run> runs_;
  size_t results_ = 0;
};

}  // namespace

std::string render_sarif(const Report& report) {
  return to_text(SarifRenderer(report, SarifReader::kAny).render(), 2) + '\n';
}

std::string render_code_scanning(const Report& report) {
  return to_text(SarifRenderer(report, SarifReader::kCodeScanning).render(), -1) + '\n';
}

}  // namespace plumbline
