#include "report/html/filter.h"

#include <fmt/core.h>

#include "readers/source_name.h"
#include "report/markup.h"
#include "report/names.h"
#include "support/text.h"

namespace plumbline::html {
namespace {

/// Each choice is a rule of the style sheet.
constexpr size_t kChoiceLimit = 5000;
constexpr size_t kChoiceLength = 120;

std::string source_choice(std::string_view path) {
  return "source " + std::string(base_name(path));
}

/// The stages of a folder's build are one choice.
std::string artifact_choice(const ReportArtifact& artifact) {
  const size_t dot = artifact.path.rfind('.');
  const bool has_suffix =
      dot != std::string::npos && dot > artifact.path.size() - base_name(artifact.path).size();
  return artifact.build && has_suffix ? artifact.path.substr(0, dot) + ".*" : artifact.path;
}

}  // namespace

void Filter::Tags::add(const Report& report, const ReportFinding& finding) {
  causes.insert(finding.cause);
  if (finding.function) kernels.insert(source_name_of(*finding.function));
  files.insert(artifact_choice(report.artifacts[finding.artifact]));
  for (const auto* chain : {&finding.chain, &finding.expected}) {
    for (const ReportFrame& frame : *chain) {
      if (frame.fields.file) files.insert(source_choice(*frame.fields.file));
    }
  }
}

void Filter::Tags::add(const ReportArtifact& artifact, const ReportFunction& function) {
  kernels.insert(source_name_of(function.symbol));
  files.insert(artifact_choice(artifact));
  if (!function.locations) return;
  std::set<std::string_view> sources;
  for (const ReportLocation& location : *function.locations) sources.insert(location.file);
  for (const std::string_view source : sources) files.insert(source_choice(source));
}

std::string Filter::List::class_of(const std::string& choice) {
  if (choices.size() == kChoiceLimit && !choices.contains(choice)) return "";
  return fmt::format(" {}{}", letter, choices.try_emplace(choice, choices.size()).first->second);
}

void Filter::name_cause(size_t cause, const std::string& title) {
  titles_.try_emplace(cause, abbreviate(title, kChoiceLength));
}

std::string Filter::item(const Tags& tags, const std::string& html) {
  ++items_;
  std::string classes;
  for (const size_t cause : tags.causes) {
    if (titles_.contains(cause)) classes += causes_.class_of(titles_.at(cause));
  }
  for (const std::string& kernel : tags.kernels)
    classes += kernels_.class_of(abbreviate(kernel, kChoiceLength));
  for (const std::string& file : tags.files) classes += files_.class_of(file);
  return fmt::format("<div class=\"item{}\">{}</div>\n", classes, html);
}

std::string Filter::form() const {
  if (items_ < 2) return "";
  std::string lists;
  for (const List* list : {&causes_, &kernels_, &files_}) {
    const std::string options = join(list->choices, "", [&](const auto& choice) {
      return fmt::format("<option id=\"{}{}\">{}</option>\n", list->letter, choice.second,
                         xml_text(choice.first));
    });
    lists +=
        fmt::format("<label>{0} <select name=\"{0}\"><option>all</option>\n{1}</select></label>\n",
                    list->label, options);
  }
  return fmt::format(
      "<form aria-label=\"Filter\">\n{}<button type=\"reset\">Show all</button>\n</form>\n", lists);
}

/// Each list hides all items by a variable of its own, and its choice takes that back. So an item
/// meets only the rules of its own tags, and not thousands.
std::string Filter::style() const {
  if (items_ < 2) return "";
  std::string rules = ".item { display: var(--c, var(--k, var(--f, block))); }\n";
  for (const List* list : {&causes_, &kernels_, &files_}) {
    rules += fmt::format("form:has([name={}] [id]:checked) ~ * .item {{ --{}: none; }}\n",
                         list->label, list->letter);
    for (size_t number = 0; number < list->choices.size(); ++number)
      rules += fmt::format("form:has(#{0}{1}:checked) ~ * .{0}{1} {{ --{0}: initial; }}\n",
                           list->letter, number);
  }
  return rules;
}

}  // namespace plumbline::html
