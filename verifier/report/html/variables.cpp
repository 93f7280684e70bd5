#include "report/html/variables.h"

#include <fmt/core.h>

#include "report/html/parts.h"
#include "report/markup.h"
#include "support/text.h"

namespace plumbline::html {
namespace {

constexpr size_t kVariablesListed = 200;
constexpr size_t kVariableNameWidth = 40;

}  // namespace

VariableView::VariableView(const KernelView& kernel) {
  for (const Appearance& appearance : kernel.appearances) {
    const auto& variables = appearance.function->variables;
    if (variables && !variables->empty()) variables_ = &*variables;
  }
}

std::map<uint32_t, std::string> VariableView::by_line(std::string_view file) const {
  std::map<uint32_t, std::string> lines;
  if (is_empty()) return lines;
  for (const ReportVariable& variable : *variables_) {
    if (variable.file != file || variable.name.empty()) continue;
    const std::string name = xml_text(abbreviate(variable.name, kVariableNameWidth));
    for (const uint32_t line : variable.available_on) {
      if (!variable.unavailable_on.contains(line)) lines[line] += name + " ";
    }
    for (const uint32_t line : variable.unavailable_on) lines[line] += "<s>" + name + "</s> ";
  }
  return lines;
}

std::string VariableView::coverage_table() const {
  if (is_empty()) return "";
  std::string rows =
      R"(<tr><th scope="col">variable</th><th scope="col">type</th><th scope="col" class="count">of its scope</th></tr>)"
      "\n";
  for (const ReportVariable& variable :
       std::span(*variables_).first(std::min(variables_->size(), kVariablesListed))) {
    const Share& share = variable.coverage;
    rows += fmt::format(
        R"(<tr><td class="code">{}{}</td><td class="code">{}</td><td class="count">{}</td></tr>)"
        "\n",
        xml_text(abbreviate(variable.name, kVariableNameWidth)),
        variable.subprogram.empty()
            ? ""
            : " <i>in " + xml_text(abbreviate(variable.subprogram, kVariableNameWidth)) + "</i>",
        xml_text(variable.type),
        share.total != 0 ? fmt::format("{}%", share.kept * 100 / share.total) : "&ndash;");
  }
  const size_t others = variables_->size() - std::min(variables_->size(), kVariablesListed);
  return table("Variables", rows) +
         (others != 0 ? fmt::format("<p>The JSON report has {} more.</p>\n", others) : "");
}

}  // namespace plumbline::html
