#include "rules/rule.h"

namespace plumbline::rules {

extern constexpr Rule kLineOutsideFunction = {
    .id = "line-outside-function",
    .severity = Severity::kError,
    .summary = "The innermost frame's line lies in the function that the frame names.",
    .explanation =
        "Otherwise a backtrace names one function and shows the text of another. Where frames "
        "carry no true names, as with Triton and #line, a line of Python must lie in some "
        "function. In C++ and Rust the line is wrong only if it lies in another function whose "
        "extent is certain; macros, operators and constructors are never guessed at.",
    .needs = Need::kSources,
    .judge_function = report_source_faults<SourceFault::Kind::kOutsideFunction>,
};

}  // namespace plumbline::rules
