#pragma once

#include <optional>
#include <vector>

#include "gate/inputs.h"
#include "gate/stages.h"
#include "limitations/classify.h"
#include "report/report.h"
#include "source/source_finder.h"

namespace plumbline {

/// What the functions of one artifact are judged with.
struct Docket {
  const Artifact& artifact;
  const Stages& stages;
  std::optional<Mode> asked_mode;
  Fingerprint fingerprint;
  std::vector<const Function*> functions;
  /// As in Producer.
  bool may_hide_inlining = false;
};

/// One function before the rules, with all that it is compared with. Making one changes nothing
/// that is shared, so threads may make many at once.
class Examination {
 public:
  struct Ruling {
    Finding finding;
    const Limitation* waiver = nullptr;
    Shape shape;
  };

  Examination(const Docket& docket, const Function& function, const Settings& settings,
              const KernelIndex& kernels, SourceFinder& sources);
  Examination(const Examination&) = delete;
  Examination& operator=(const Examination&) = delete;

  /// False for a routine that a tool added, which has nothing to judge.
  static bool is_due(const Docket& docket, const Function& function);

  const FunctionSubject& subject() const { return subject_; }
  const std::vector<Ruling>& rulings() const { return rulings_; }

 private:
  void compare(const Docket& docket, SourceFinder& sources);
  void hold_to_promises(const Docket& docket, const KernelIndex& kernels);

  FunctionSubject subject_;
  std::vector<Ruling> rulings_;
  // What those point into.
  LocationPool scratch_;
  std::optional<Function> earlier_with_callees_;
  std::optional<Function> with_callees_;
  std::optional<Baseline> baseline_;
  std::optional<SourceReview> review_;
  std::vector<const ManifestKernel*> promises_;
  std::vector<EntryOutcome> outcomes_;
};

}  // namespace plumbline
