#include <algorithm>

#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

std::string lines_text(const std::vector<const FramePattern*>& lines) {
  constexpr size_t kTextLimit = 120;
  const std::string text = join(
      lines, " ", [](const FramePattern* line) { return std::to_string(line->line.value_or(0)); });
  return lines.empty() ? "none" : abbreviate(text, kTextLimit);
}

/// The listed lines as the code has them. Inlined code counts as its innermost listed frame.
std::vector<const FramePattern*> lines_in_order(const std::vector<FramePattern>& listed,
                                                const Function& function) {
  const auto line_of = [&](const Chain* chain) -> const FramePattern* {
    for (const Frame* frame : frames_of(chain)) {
      const auto found = std::ranges::find_if(listed, [&](const FramePattern& line) {
        return line.allows_line(frame->line) &&
               (!line.file || share_trailing_components(*line.file, frame->file->normal));
      });
      if (found != listed.end()) return &*found;
    }
    return nullptr;
  };
  std::vector<const FramePattern*> lines;
  for (const Instruction& instruction : function.instructions) {
    const FramePattern* line = line_of(instruction.chain);
    if (line != nullptr && (lines.empty() || lines.back() != line)) lines.push_back(line);
  }
  return lines;
}

void check_manifest_wrong_order(const FunctionSubject& subject, Findings& findings) {
  if (subject.function.debug.mode == Mode::kNone || !capabilities(subject.function).order) return;
  for (const ManifestKernel* kernel : subject.promises) {
    std::vector<const FramePattern*> promised;
    promised.reserve(kernel->order.size());
    for (const FramePattern& line : kernel->order) promised.push_back(&line);
    const std::vector<const FramePattern*> actual = lines_in_order(kernel->order, subject.function);
    const auto same = [](const FramePattern* left, const FramePattern* right) {
      return *left == *right;
    };
    if (std::ranges::equal(actual, promised, same)) continue;
    findings.push_back({.message = fmt::format("the lines come as {}, not as {}",
                                               lines_text(actual), lines_text(promised)),
                        .promise = kernel->order_place});
  }
}

}  // namespace

extern constexpr Rule kManifestWrongOrder = {
    .id = "manifest-wrong-order",
    .severity = Severity::kError,
    .summary = "The lines of a manifest's `order` come in that order.",
    .explanation =
        "Code that takes a neighbour's line leaves the set of lines as it was, and makes a "
        "debugger step back and forth. The function's code is read from top to bottom, lines that "
        "are not listed are passed over, and a line that repeats at once counts once. Optimised "
        "PTX and cubins have no order to check.",
    .judge_function = check_manifest_wrong_order,
};

}  // namespace plumbline::rules
