#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "report/names.h"
#include "report/render.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// How many annotations GitHub shows of each level, in one step.
constexpr size_t kAnnotationsShown = 10;
constexpr size_t kMessageLimit = 3500;
constexpr size_t kTitleLimit = 200;

struct Annotation {
  std::string title;
  /// Printable lines.
  std::string message;
  std::optional<Place> place;
};

std::string as_data(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_data(printable(text)), ":", "%3A"), ",", "%2C");
}

std::string command(std::string_view level, const Annotation& annotation) {
  const std::optional<Place>& place = annotation.place;
  return fmt::format(
      "::{} {}title={}::{}\n", level,
      place ? fmt::format("file={},line={},", as_property(place->path), place->line) : "",
      as_property(abbreviate(annotation.title, kTitleLimit)),
      as_data(abbreviate(trim(annotation.message), kMessageLimit)));
}

/// A true line, if one is known.
std::optional<Place> place_of(const Problem& problem) {
  if (problem.findings.empty()) return std::nullopt;
  const auto exact = std::ranges::find_if(problem.findings, &ReportFinding::is_exact);
  return (exact != problem.findings.end() ? *exact : problem.findings.front())->place;
}

/// The last that GitHub shows names all that it would not.
std::string commands(std::string_view level, std::vector<Annotation> annotations) {
  if (annotations.size() > kAnnotationsShown) {
    const std::span<const Annotation> rest = std::span(annotations).subspan(kAnnotationsShown - 1);
    std::vector<std::string> titles;
    for (const Annotation& annotation : rest) add_once(titles, annotation.title);
    Annotation last{fmt::format("and {} more", rest.size()), printable(join(titles, ", "))};
    annotations.resize(kAnnotationsShown);
    annotations.back() = std::move(last);
  }
  return join(annotations, "", [&](const Annotation& one) { return command(level, one); });
}

}  // namespace

std::string render_github(const Report& report) {
  std::vector<Annotation> errors;
  std::vector<Annotation> warnings;
  std::vector<Annotation> notices;
  errors.reserve(report.errors.size());
  for (const std::string& error : report.errors)
    errors.push_back({"could not check", printable(error)});
  for (const ReportLimitation& limitation : report.limitations) {
    const auto waived =
        std::ranges::find(report.findings, limitation.id, &ReportFinding::limitation);
    warnings.push_back({limitation.id, printable(limitation.title + ". " + effect_of(limitation)),
                        waived != report.findings.end() ? waived->place : std::nullopt});
  }
  const std::vector<Problem> problems = problems_of(report);
  for (const Problem& problem : problems) {
    std::vector<Annotation>& lesser = problem.severity == Severity::kNote ? notices : warnings;
    (problem.fails ? errors : lesser)
        .push_back({problem.id + (problem.is_new ? " (new)" : ""),
                    printable(problem.title) + '\n' + problem_text(report, problem),
                    place_of(problem)});
  }
  if (!report.not_checked.empty())
    notices.insert(notices.begin(), {"not checked", not_checked_text(report)});
  return commands("error", std::move(errors)) + commands("warning", std::move(warnings)) +
         commands("notice", std::move(notices)) + verdict_line(report, problems) + '\n';
}

}  // namespace plumbline
