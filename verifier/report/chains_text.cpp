#include <algorithm>

#include <fmt/core.h>

#include "report/names.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kFileNameLimit = 40;

std::string position_of(const FramePattern& frame) {
  if (frame.is_gap) return "...";
  std::string text = abbreviate(base_name(frame.file.value_or("*")), kFileNameLimit);
  text += frame.line ? fmt::format(":{}", *frame.line) : ":*";
  if (frame.column) text += fmt::format(":{}", *frame.column);
  return frame.subprogram ? abbreviate(*frame.subprogram, kSymbolLimit) + " " + text : text;
}

/// What sets a frame apart from its counterpart when their names and positions read the same.
std::string hidden_difference(const FramePattern& frame, const FramePattern& other) {
  const auto differ = [](const auto& left, const auto& right) {
    return left && right && left != right;
  };
  std::string text;
  if (frame.file && other.file && base_name(*frame.file) == base_name(*other.file) &&
      !share_trailing_components(normal_path(*frame.file), normal_path(*other.file))) {
    text += " in " + *frame.file;
  }
  if (frame.subprogram != other.subprogram) return text;
  if (differ(frame.definition_line, other.definition_line)) {
    text += fmt::format(" defined on line {}", frame.definition_line.value_or(0));
  }
  if (differ(frame.linkage_name, other.linkage_name))
    text += " as " + abbreviate(frame.linkage_name.value_or(""), kSymbolLimit);
  return text;
}

}  // namespace

std::string chains_text(const ReportFinding& finding) {
  std::vector<std::pair<std::string, const ReportFrame*>> rows;
  const auto add_rows = [&](std::string_view label, const auto& chain, const auto& other) {
    for (size_t index = 0; index < chain.size(); ++index) {
      const FramePattern& frame = chain[index].fields;
      rows.emplace_back(
          fmt::format("  {:<8} {}{}", index == 0 ? label : "    from", position_of(frame),
                      index < other.size() ? hidden_difference(frame, other[index].fields) : ""),
          &chain[index]);
    }
  };
  add_rows(finding.label_of_expected(), finding.expected, finding.chain);
  add_rows("actual", finding.chain, finding.expected);
  size_t width = 0;
  for (const auto& [position, frame] : rows) width = std::max(width, position.size());
  std::string text;
  for (const auto& [position, frame] : rows) {
    text += printable(frame->source ? fmt::format("{:<{}} | {}", position, width, *frame->source)
                                    : position) +
            '\n';
  }
  return text;
}

}  // namespace plumbline
