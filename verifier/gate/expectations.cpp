#include "gate/expectations.h"

#include "manifest/pattern.h"

namespace plumbline {
namespace {

bool is_about(const ExpectedFinding& expected, Stage stage, const Function* function,
              const Function* earlier) {
  return expected.stage.value_or(stage) == stage &&
         (expected.kernel.empty() ||
          (function != nullptr && names_function(expected.kernel, *function, earlier)));
}

}  // namespace

void Expectations::cover(Stage stage, const Function* function, const Function* earlier) {
  if (manifest_ == nullptr) return;
  for (const ExpectedFinding& expected : manifest_->expected_findings) {
    if (is_about(expected, stage, function, earlier)) covered_.insert(&expected);
  }
}

const ExpectedFinding* Expectations::accept(Stage stage, const Finding& finding,
                                            const Function* earlier) {
  if (manifest_ == nullptr) return nullptr;
  const auto has_chain = [&](const ChainPattern& pattern) {
    if (finding.function == nullptr || !finding.actual) return false;
    // A bare row names no function, so only its place can be compared.
    ChainPattern wanted = pattern;
    if (finding.actual->frame.subprogram == nullptr)
      wanted = {{.file = pattern.front().file, .line = pattern.front().line}};
    return PatternMatcher(*manifest_, *finding.function, earlier).matches(wanted, &*finding.actual);
  };
  const ExpectedFinding* first = nullptr;
  for (const ExpectedFinding& expected : manifest_->expected_findings) {
    if (expected.rule != finding.rule->id ||
        !is_about(expected, stage, finding.function, earlier) ||
        (!expected.chain.empty() && !has_chain(expected.chain)))
      continue;
    found_.insert(&expected);
    if (first == nullptr) first = &expected;
  }
  return first;
}

std::vector<const ExpectedFinding*> Expectations::close(bool has_kernel_filter,
                                                        Ledger& ledger) const {
  std::vector<const ExpectedFinding*> gone;
  if (manifest_ == nullptr) return gone;
  for (const ExpectedFinding& expected : manifest_->expected_findings) {
    if (found_.contains(&expected)) continue;
    if (covered_.contains(&expected) && !(has_kernel_filter && expected.kernel.empty())) {
      gone.push_back(&expected);
    } else {
      ledger.note(Gap::kExpectationOutOfReach, expected.place,
                  "its kernel or its stage is not part of this check");
    }
  }
  return gone;
}

}  // namespace plumbline
