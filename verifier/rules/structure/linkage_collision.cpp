#include <fmt/core.h>

#include "model/compare.h"
#include "rules/rule.h"
#include "support/flat_map.h"

namespace plumbline::rules {
namespace {

class Definitions {
 public:
  explicit Definitions(Findings& findings) : findings_(findings) {}

  void add(const Subprogram* subprogram, const Function& function) {
    if (subprogram == nullptr || subprogram->file == nullptr || subprogram->linkage_name.empty() ||
        !seen_.insert(subprogram).second)
      return;
    const Subprogram* first =
        by_linkage_name_.get(subprogram->linkage_name, [&] { return subprogram; });
    if (same_definition(*first, *subprogram)) return;
    findings_.push_back(
        {.message = fmt::format("{} and {} share the linkage name \"{}\"", describe(*first),
                                describe(*subprogram), subprogram->linkage_name),
         .function = &function});
  }

  void forget() {
    seen_ = {};
    by_linkage_name_ = {};
  }

 private:
  Findings& findings_;
  FlatSet<const Subprogram*> seen_;
  FlatMap<std::string_view, const Subprogram*> by_linkage_name_;
};

void check_linkage_collision(const ArtifactSubject& subject, Findings& findings) {
  Definitions definitions(findings);
  for (const Function* function : subject.functions) {
    // The units of a linked cubin may each have their own static function of one name.
    if (capabilities(*function).addresses) definitions.forget();
    definitions.add(function->debug.subprogram, *function);
    for (const Scope& scope : function->debug.inlined_calls())
      definitions.add(scope.callee, *function);
    if (capabilities(*function).optimised) continue;  // Its rows name no definitions.
    for (const Chain* chain : distinct_chains(*function)) {
      for (const Frame* frame : frames_of(chain)) definitions.add(frame->subprogram, *function);
    }
  }
}

}  // namespace

extern constexpr Rule kLinkageCollision = {
    .id = "linkage-collision",
    .severity = Severity::kError,
    .summary = "Different definitions have different linkage names.",
    .explanation =
        "A line-mode cubin knows an inlined function only by its linkage name, so two functions "
        "that share one become the same in every debugger and profile. A definition is a source "
        "name, a file and a line. One definition may have many linkage names, as when each call "
        "gets its own.",
    .harm = Harm::kOtherLinkageName,
    .judge_artifact = check_linkage_collision,
};

}  // namespace plumbline::rules
