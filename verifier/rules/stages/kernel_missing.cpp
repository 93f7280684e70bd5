#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline::rules {
namespace {

void check_kernel_missing(const FunctionSubject& subject, Findings& findings) {
  if (!subject.absent_from) return;
  findings.push_back({.message = fmt::format("no {} that was given has this kernel",
                                             noun_of(*subject.absent_from))});
}

}  // namespace

extern constexpr Rule kKernelMissing = {
    .id = "kernel-missing",
    .severity = Severity::kError,
    .summary = "When two stages are given, each kernel is in both.",
    .explanation =
        "A kernel that one stage lacks cannot be compared, and usually means that the files are "
        "from different builds. Kernels are paired by symbol, over all the files of a stage. Use "
        "--kernel to check only some. The images of one container need not agree.",
    .judge_function = check_kernel_missing,
};

}  // namespace plumbline::rules
