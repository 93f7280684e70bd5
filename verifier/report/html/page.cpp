#include <algorithm>
#include <array>
#include <set>
#include <span>

#include <fmt/core.h>

#include "report/html/parts.h"
#include "report/markup.h"
#include "report/names.h"
#include "report/render.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline::html {
namespace {

constexpr auto kStyle = std::to_array<char>({
#include "style.css.inc"
});
constexpr size_t kProblemsOpen = 5;
constexpr size_t kFindingsShown = 20;

std::string section(std::string_view heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", heading, body);
}

std::string list(const std::vector<std::string>& items) {
  const auto item = [](const std::string& text) {
    return fmt::format("<li>{}</li>\n", xml_text(text));
  };
  return items.empty() ? "" : fmt::format("<ul>\n{}</ul>\n", join(items, "", item));
}

std::string summary(const std::string& mark, std::string_view id, std::string_view title) {
  return fmt::format("{} <code>{}</code> {}", mark, xml_text(id), xml_text(title));
}

Filter::Tags tags_of(const Report& report, std::span<const ReportFinding* const> findings) {
  Filter::Tags tags;
  for (const ReportFinding* finding : findings) tags.add(report, *finding);
  return tags;
}

/// The findings after the first, which the problem's own text shows.
std::string findings_html(const Report& report, const Problem& problem) {
  const size_t count = problem.findings.size();
  if (count < 2 || problem.cause != nullptr) return "";
  std::string text = join(std::span(problem.findings).first(std::min(count, kFindingsShown)), "\n",
                          [&](const ReportFinding* one) {
                            return printable(fmt::format("[{}] {}", one->rule, one->message)) +
                                   '\n' + finding_text(report, *one);
                          });
  if (count > kFindingsShown)
    text += fmt::format("\nand {} more; the JSON report has all\n", count - kFindingsShown);
  return details(counted(count, "finding"), preformatted(text));
}

std::string problems_html(const Report& report, const std::vector<Problem>& problems,
                          Filter& filter) {
  size_t shown = 0;
  return join(problems, "", [&](const Problem& problem) {
    const std::string_view lesser = problem.severity == Severity::kNote ? "quiet" : "known";
    const Rule* rule =
        find_rule(problem.findings.empty() ? problem.id : problem.findings.front()->rule);
    if (!problem.findings.empty())
      filter.name_cause(problem.findings.front()->cause, problem.title);
    const std::string body =
        preformatted(problem_text(report, problem)) + findings_html(report, problem) +
        (rule != nullptr
             ? details("The rule", fmt::format("<p>{} {}</p>\n", xml_text(rule->summary),
                                               xml_text(rule->explanation)))
             : "");
    return filter.item(tags_of(report, problem.findings),
                       details(summary(badge(problem.fails ? "bad" : lesser, problem.label()),
                                       problem.id, problem.title),
                               body, problem.fails && ++shown <= kProblemsOpen));
  });
}

std::string limitations_html(const Report& report, Filter& filter) {
  return join(report.limitations, "", [&](const ReportLimitation& limitation) {
    std::string body =
        fmt::format("<p>{} {}</p>\n", xml_text(limitation.cause), xml_text(effect_of(limitation)));
    const auto cause = std::ranges::find(report.causes, limitation.id, &Cause::limitation);
    if (report.matrix && cause != report.causes.end())
      body += preformatted(cause_text(report, *report.matrix, *cause));
    std::vector<const ReportFinding*> waived;
    for (const ReportFinding& finding : report.findings) {
      if (finding.limitation != limitation.id) continue;
      waived.push_back(&finding);
      filter.name_cause(finding.cause, limitation.title);
    }
    return filter.item(
        tags_of(report, waived),
        details(summary(badge("known", "known"), limitation.id, limitation.title), body));
  });
}

std::vector<std::string> facts_of(const Report& report) {
  std::vector<std::string> facts = upgrade_lines(report);
  for (const std::string& toolchain : fingerprints_of(report))
    facts.push_back("Toolchain: " + toolchain);
  if (report.manifest) facts.push_back("Manifest: " + *report.manifest);
  if (report.config) facts.push_back("Options: " + *report.config);
  if (report.comparison) facts.push_back("Findings: " + summary_of(report, *report.comparison));
  return facts;
}

std::string fixed_html(const Report& report) {
  if (!report.comparison) return "";
  return join(report.comparison->fixed, "", [](const FixedFinding& fixed) {
    return fmt::format("<p>{}</p>\n", summary(badge("good", "fixed"), fixed.rule, fixed.message));
  });
}

std::string checked_html(const Report& report) {
  std::set<std::string> gaps;
  for (const NotChecked& gap : report.not_checked)
    gaps.insert(fmt::format("[{}] {}: {}", gap.id, gap.what, gap.reason));
  std::set<std::string> expected;
  for (const ReportFinding& finding : report.findings) {
    if (finding.accepted) expected.insert(finding.rule + ": " + *finding.accepted);
  }
  const auto folded = [](std::string_view title, const std::set<std::string>& items) {
    return items.empty() ? ""
                         : details(fmt::format("{} ({})", title, items.size()),
                                   list({items.begin(), items.end()}));
  };
  return (report.matrix ? "" : preformatted(files_text(report))) + folded("Not checked", gaps) +
         folded("Expected by the manifest", expected);
}

}  // namespace
}  // namespace plumbline::html

std::string plumbline::render_html(const Report& report) {
  using namespace html;
  constexpr std::array<std::string_view, 4> kTones = {"good", "known", "bad", "bad"};
  const std::vector<Problem> problems = problems_of(report);
  const std::string verdict = verdict_line(report, problems);
  Filter filter;
  std::string body = section("Could not check", list(report.errors));
  body += section("Findings", problems_html(report, problems, filter));
  body += section("Known limitations", limitations_html(report, filter));
  body += section("Fixed", fixed_html(report));
  body += report.matrix ? section("Matrix", matrix_section(report, *report.matrix))
                        : section("Kernels", kernels_section(report, filter));
  body += section("What was checked", checked_html(report));
  body.insert(0, list(facts_of(report)) + (report.matrix ? "" : filter.form()));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Plumbline: {}</title>
<style>
{}{}</style>
</head>
<body>
<main>
<h1>Plumbline {}</h1>
{}</main>
</body>
</html>
)",
                     verdict, std::string_view(kStyle.data(), kStyle.size()),
                     report.matrix ? "" : filter.style(),
                     badge(kTones.at(static_cast<size_t>(report.verdict)), verdict), body);
}
