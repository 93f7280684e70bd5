#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "report/report.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kCausesShownPerRule = 3;
constexpr size_t kItemsShown = 6;

using Group = std::vector<const ReportFinding*>;

/// The first few, then how many are left.
std::string some_of(std::vector<std::string> items, std::string_view separator) {
  if (items.size() > kItemsShown) {
    const size_t left = items.size() - kItemsShown;
    items.resize(kItemsShown);
    items.push_back(fmt::format("and {} more", left));
  }
  return join(items, separator);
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

class TextRenderer {
 public:
  TextRenderer(const Report& report, const TextStyle& style) : report_(report), style_(style) {}

  std::string render() && {
    if (report_.matrix) {
      render_triage(*report_.matrix);
    } else {
      line("toolchain: " + describe(report_.toolchain));
      render_files();
      render_causes();
      render_accepted();
    }
    if (!report_.matrix) {
      for (const ReportLimitation& limitation : report_.limitations) render_limitation(limitation);
    }
    render_not_checked();
    if (style_.with_errors) {
      for (const std::string& error : report_.errors) heading(Severity::kError, "", error);
    }
    render_verdict();
    return std::move(text_);
  }

 private:
  // All text but the fixed words goes through one of these three, which make it printable.
  void line(std::string_view text) { text_ += printable(text) + '\n'; }
  void paragraph(std::string_view text, std::string_view indent) {
    text_ += wrap(printable(text), indent);
  }
  void heading(Severity severity, std::string_view id, std::string_view text) {
    const std::string label =
        fmt::format(fmt::runtime(id.empty() ? "{}" : "{}[{}]"), to_string(severity), printable(id));
    text_ += painted(label, severity) + ": ";
    line(text);
  }

  std::string painted(std::string_view text, std::optional<Severity> severity) const {
    if (!style_.colour) return std::string(text);
    const std::map<std::optional<Severity>, int> colours = {{std::nullopt, 32},
                                                            {Severity::kNote, 36},
                                                            {Severity::kWarning, 33},
                                                            {Severity::kError, 31}};
    return fmt::format("\x1b[1;{}m{}\x1b[0m", colours.at(severity), text);
  }

  void render_triage(const Matrix& matrix) {
    text_ += matrix_text(report_, matrix);
    for (size_t index = 0; index < report_.causes.size(); ++index) {
      const Cause& cause = report_.causes[index];
      text_ += fmt::format("\ncause {}: ", index + 1);
      heading(cause.limitation ? Severity::kWarning : cause.severity, cause.id,
              title_of(report_, matrix, cause));
      text_ += cause_text(report_, matrix, cause);
      if (!cause.limitation) ++causes_[cause.severity];
    }
    line("");
  }

  /// A container's images share one line.
  void render_files() {
    std::vector<std::vector<const ReportArtifact*>> files;
    std::map<std::string_view, size_t> containers;
    for (const ReportArtifact& artifact : report_.artifacts) {
      const size_t index = artifact.member.empty()
                               ? files.size()
                               : containers.try_emplace(artifact.path, files.size()).first->second;
      if (index == files.size()) files.emplace_back();
      files[index].push_back(&artifact);
    }
    for (const auto& images : files) render_file(images);
  }

  void render_file(const std::vector<const ReportArtifact*>& images) {
    std::map<std::vector<std::string>, std::vector<const ReportFunction*>> by_comparison;
    Share chains;
    for (const ReportArtifact* image : images) {
      for (const ReportFunction& function : image->functions) {
        by_comparison[function.compared_with].push_back(&function);
        chains.kept += function.coverage.chains.value_or(Share()).kept;
        chains.total += function.coverage.chains.value_or(Share()).total;
      }
    }
    std::string summary = join(by_comparison, ", ", [](const auto& entry) {
      const auto& [others, functions] = entry;
      return (functions.size() == 1 ? abbreviate(functions.front()->symbol, kSymbolLimit)
                                    : counted(functions.size(), "function")) +
             (others.empty() ? " alone" : " against " + join(others, " and "));
    });
    if (summary.empty()) summary = "no function";
    if (chains.total > 0)
      summary += fmt::format("; {} of {} chains kept", chains.kept, chains.total);
    const ReportArtifact& first = *images.front();
    line(fmt::format("{} ({}): {}", first.path,
                     first.member.empty() ? kind_of(first) : counted(images.size(), "image"),
                     summary));
  }

  void render_accepted() {
    std::map<std::pair<std::string_view, std::string_view>, size_t> counts;
    for (const ReportFinding& finding : report_.findings) {
      if (finding.accepted && !finding.limitation) ++counts[{finding.rule, *finding.accepted}];
    }
    for (const auto& [expected, count] : counts) {
      heading(Severity::kNote, expected.first,
              fmt::format("{} that the manifest expects: {}", counted(count, "finding"),
                          expected.second));
    }
  }

  void render_causes() {
    std::map<size_t, Group> by_cause;
    for (const ReportFinding& finding : report_.findings) {
      if (finding.counts()) by_cause[finding.cause].push_back(&finding);
    }
    std::vector<Group> groups;
    for (auto& [cause, group] : by_cause) {
      std::ranges::stable_sort(group, std::greater(), &ReportFinding::severity);
      groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [](const Group& group) { return group.front()->severity; });
    std::map<std::string_view, size_t> causes_of_rule;
    for (const Group& group : groups) {
      const ReportFinding& first = *group.front();
      ++causes_[first.severity];
      if (++causes_of_rule[first.rule] <= kCausesShownPerRule) render_cause(group);
    }
    for (const auto& [rule, causes] : causes_of_rule) {
      if (causes <= kCausesShownPerRule) continue;
      line(fmt::format("... and {} more of {}; --format json lists all",
                       causes - kCausesShownPerRule, rule));
    }
  }

  std::string place_of(const ReportFinding& finding) const {
    const ReportArtifact& artifact = report_.artifacts[finding.artifact];
    std::string place =
        "  in " + (finding.function ? abbreviate(*finding.function, kSymbolLimit) + " of " : "") +
        name_of(artifact);
    if (!finding.function && finding.count > 1)
      place += " and " + counted(finding.count - 1, "other image");
    if (finding.offset)
      place +=
          fmt::format(", {} from +{:#x}", counted(finding.count, "instruction"), *finding.offset);
    if (finding.artifact_line)
      place += fmt::format(", {} from line {}", counted(finding.count, "instruction"),
                           *finding.artifact_line);
    if (finding.manifest_entry)
      place += fmt::format(", {} of {}", *finding.manifest_entry, report_.manifest.value_or(""));
    const bool has_stages = std::ranges::any_of(
        report_.artifacts,
        [&](const ReportArtifact& other) { return other.stage != artifact.stage; });
    if (has_stages) place += fmt::format("; first in the {}", noun_of(finding.first_stage));
    return place;
  }

  void render_cause(const Group& group) {
    const ReportFinding& first = *group.front();
    heading(first.severity, first.rule, first.message);
    line(place_of(first));
    text_ += chains_text(first);

    std::vector<std::string> others;
    for (const ReportFinding* finding : group) {
      if (finding->rule != first.rule) add_once(others, finding->rule);
    }
    for (const ReportFinding* finding : group) {
      if (finding->artifact != first.artifact) {
        add_once(others, "in " + name_of(report_.artifacts[finding->artifact]));
      } else if (finding->function != first.function) {
        add_once(others, "in " + abbreviate(finding->function.value_or("the file"), kSymbolLimit));
      }
    }
    if (!others.empty()) paragraph("also: " + some_of(others, ", "), "  ");
  }

  void render_limitation(const ReportLimitation& limitation) {
    heading(Severity::kWarning, limitation.id, limitation.title);
    paragraph(
        fmt::format("A known limitation of this {}; it {}. Remedy: {}",
                    to_string(limitation.component),
                    limitation.waived == 0 ? "explains the refusal to assemble"
                                           : "waives " + counted(limitation.waived, "finding"),
                    limitation.remedy),
        "  ");
  }

  void render_not_checked() {
    std::vector<std::string> gaps;
    for (const NotChecked& gap : report_.not_checked) add_once(gaps, gap.what);
    if (!gaps.empty()) paragraph("not checked: " + some_of(gaps, "; "), "");
  }

  void render_verdict() {
    const std::map<Verdict, std::pair<std::string_view, std::optional<Severity>>> verdicts = {
        {Verdict::kPass, {"PASS", std::nullopt}},
        {Verdict::kPassWithLimitations, {"PASS WITH LIMITATIONS", Severity::kWarning}},
        {Verdict::kFail, {"FAIL", Severity::kError}},
        {Verdict::kError, {"COULD NOT CHECK", Severity::kError}}};
    const auto& [word, tone] = verdicts.at(report_.verdict);
    text_ += painted(word, tone);
    const std::string counts = join(causes_, ", ", [](const auto& entry) {
      return counted(entry.second, to_string(entry.first));
    });
    line(counts.empty() ? "" : ": " + counts);
  }

  const Report& report_;
  const TextStyle& style_;
  std::string text_;
  std::map<Severity, size_t, std::greater<>> causes_;
};

}  // namespace

std::string render_text(const Report& report, const TextStyle& style) {
  return TextRenderer(report, style).render();
}

}  // namespace plumbline
