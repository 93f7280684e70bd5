#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "report/names.h"
#include "report/render.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kCausesShownPerRule = 3;

class TextRenderer {
 public:
  TextRenderer(const Report& report, const TextStyle& style)
      : report_(report), style_(style), problems_(problems_of(report)) {}

  std::string render() && {
    if (report_.config) line("options: " + *report_.config);
    if (report_.matrix) {
      render_triage(*report_.matrix);
    } else {
      render_check();
    }
    text_ += not_checked_text(report_);
    for (const std::string& one : upgrade_lines(report_)) line(one);
    if (report_.comparison) line("findings: " + summary_of(report_, *report_.comparison));
    if (style_.with_errors) {
      for (const std::string& error : report_.errors) heading(Severity::kError, "", error);
    }
    render_verdict();
    return std::move(text_);
  }

 private:
  void line(std::string_view text) { text_ += printable(text) + '\n'; }

  void heading(Severity severity, std::string_view id, std::string_view text, bool is_new = false) {
    const std::string label = fmt::format(fmt::runtime(id.empty() ? "{}{}" : "{}{}[{}]"),
                                          is_new ? "new " : "", to_string(severity), printable(id));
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
      const auto problem = std::ranges::find(problems_, &cause, &Problem::cause);
      text_ += fmt::format("\ncause {}: ", index + 1);
      heading(cause.limitation ? Severity::kWarning : cause.severity, cause.id,
              title_of(report_, matrix, cause), problem != problems_.end() && problem->is_new);
      text_ += cause_text(report_, matrix, cause);
    }
    for (const Problem& problem : problems_) {
      if (!problem.gaps.empty()) render_problem(problem);
    }
    line("");
  }

  void render_check() {
    for (const std::string& toolchain : fingerprints_of(report_)) line("toolchain: " + toolchain);
    text_ += files_text(report_);
    render_problems();
    render_accepted();
    for (const ReportLimitation& limitation : report_.limitations) {
      heading(Severity::kWarning, limitation.id, limitation.title);
      text_ += wrap(printable(effect_of(limitation)), "  ");
    }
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

  void render_problem(const Problem& problem) {
    heading(problem.severity, problem.id, problem.title, problem.is_new);
    text_ += problem_text(report_, problem);
  }

  void render_problems() {
    std::map<std::string_view, size_t> causes_of_rule;
    for (const Problem& problem : problems_) {
      if (++causes_of_rule[problem.id] <= kCausesShownPerRule) render_problem(problem);
    }
    for (const auto& [rule, causes] : causes_of_rule) {
      if (causes <= kCausesShownPerRule) continue;
      line(fmt::format("... and {} more of {}; --format json lists all",
                       causes - kCausesShownPerRule, rule));
    }
  }

  void render_verdict() {
    std::optional<Severity> tone = Severity::kError;
    if (report_.verdict == Verdict::kPassWithLimitations) tone = Severity::kWarning;
    if (report_.verdict == Verdict::kPass) tone.reset();
    const std::string_view word = headline_of(report_.verdict);
    text_ += painted(word, tone) + verdict_line(report_, problems_).substr(word.size()) + '\n';
  }

  const Report& report_;
  const TextStyle& style_;
  std::vector<Problem> problems_;
  std::string text_;
};

}  // namespace

std::string render_text(const Report& report, const TextStyle& style) {
  return TextRenderer(report, style).render();
}

}  // namespace plumbline
