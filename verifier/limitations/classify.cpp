#include "limitations/classify.h"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/core.h>

#include "limitations/predicates.h"
#include "model/compare.h"
#include "support/text.h"

namespace plumbline {
namespace {

struct Candidate {
  std::string_view predicate;
  /// Set for one that says too little of a finding to fit those of other rules.
  std::string_view only_rule;
};

/// The narrowest first.
constexpr auto kCandidates = std::to_array<Candidate>({
    {"kernel-in-printed-module"},
    {"input-has-no-locations", "generated-file"},
    {"input-has-empty-file-name"},
    {"middle-frames-dropped"},
    {"innermost-named-after-kernel", "wrong-name"},
    {"innermost-named-after-kernel", "wrong-call-site"},

    {"callers-dropped"},
    {"same-line-frame-dropped"},
    {"skips-to-outer-call"},
    {"call-keeps-file"},
    {"entry-row-repeated"},
    {"name-of-sibling"},
    {"latest-caller"},
    {"same-line-inherited"},
    {"call-without-range"},
    {"call-on-line-zero"},
    {"code-of-twin-store"},
    {"scatter-inherits-row"},
    {"converted-scatter-inherits-row"},
    {"helpers-only-scale-for-scan", "helpers-lost"},
    {"helpers-only-scale", "helpers-lost"},
});

constexpr uint32_t kMostLinesLate = 24;
/// The operations that tileiras lowers to inline assembly. They are the likeliest where several
/// fit.
constexpr auto kAssemblyOperations = std::to_array<std::string_view>({"assert", "mmaf", "ftof"});

bool holds(std::string_view predicate, const FunctionSubject& subject, const Finding& finding,
           const PredicateArguments& arguments = {}) {
  return find_predicate(predicate)->holds({subject, finding, arguments});
}

Shape late_line(const FunctionSubject& subject, const Finding& finding) {
  if (subject.legal_chains == nullptr || !capabilities(*subject.earlier).operations ||
      !finding.actual || finding.instructions.empty())
    return {};
  const Frame& seen = finding.actual->frame;
  std::vector<const Instruction*> above;
  for (const Instruction& operation : subject.earlier->instructions) {
    if (operation.chain != nullptr && same_file(seen, operation.chain->frame) &&
        seen.line - operation.chain->frame.line - 1 < kMostLinesLate) {
      above.push_back(&operation);
    }
  }
  const Instruction* mapped = subject.lineage->mapped_operation(*finding.instructions.front());
  std::ranges::stable_sort(above, {}, [&](const Instruction* operation) {
    return std::tuple(!contains(kAssemblyOperations, operation->op), operation != mapped,
                      seen.line - operation->chain->frame.line);
  });
  for (const Instruction* operation : above) {
    const uint32_t offset = seen.line - operation->chain->frame.line;
    // A true line of other code is late only if something shows whose it is.
    const bool is_likely =
        operation == mapped || operation->op == "assert" || finding.rule->harm == Harm::kFalseLine;
    if (is_likely &&
        holds("line-after-operation", subject, finding, {{std::string(operation->op)}, {offset}})) {
      return {fmt::format("line-after-operation:{}", operation->op), offset};
    }
  }
  return {};
}

/// With the lines that an assert is known to be spread over.
Shape beside_assert(std::string_view predicate, const FunctionSubject& subject,
                    const Finding& finding) {
  const PredicateArguments arguments{{"assert"}, {kAssertOffsets.begin(), kAssertOffsets.end()}};
  return holds(predicate, subject, finding, arguments) ? Shape{fmt::format("{}:assert", predicate)}
                                                       : Shape();
}

}  // namespace

Shape classify(const FunctionSubject& subject, const Finding& finding) {
  if (subject.earlier == nullptr || finding.rule->severity == Severity::kNote) return {};
  for (const auto& [predicate, only_rule] : kCandidates) {
    if ((only_rule.empty() || only_rule == finding.rule->id) && holds(predicate, subject, finding))
      return {std::string(predicate)};
  }
  Shape shape = beside_assert("call-frame-repeated", subject, finding);
  if (shape.symptom.empty()) shape = late_line(subject, finding);
  if (shape.symptom.empty()) shape = beside_assert("faults-combine", subject, finding);
  if (shape.symptom.empty() && holds("chain-of-loop", subject, finding)) shape = {"chain-of-loop"};
  return shape;
}

}  // namespace plumbline
