#include "limitations/ptx_prediction.h"

#include <algorithm>
#include <utility>

#include "limitations/distortion.h"
#include "model/compare.h"
#include "readers/ptx/ptx_code.h"

namespace plumbline {
namespace {

/// Follows a chain of PTX outwards beside the true one.
class StepFinder {
 public:
  StepFinder(const FunctionSubject& subject, const Finding& finding, const Instruction& origin,
             const Instruction& ptx, const IsInForce& is_in_force)
      : evidence_{subject, finding, arguments_},
        function_(*subject.lineage->ptx()),
        origin_(origin),
        ptx_(ptx),
        is_in_force_(is_in_force) {}

  std::optional<std::vector<Step>> find() && {
    Chain seen = *ptx_.chain;
    const Chain* truth = origin_.chain;
    if (!same_position(seen.frame, truth->frame)) {
      seen.frame.line -= ptx_.lines_into_assembly();
      if (!same_position(seen.frame, truth->frame) || !take(Mechanism::kLinesCounted, truth))
        return std::nullopt;
    }
    if (!function_.debug.has_bare_rows && !explain_callers(&seen, truth)) return std::nullopt;
    return std::move(steps_);
  }

 private:
  bool take(Mechanism mechanism, const Chain* counted = nullptr) {
    if (!is_in_force_({mechanism, counted})) return false;
    steps_.push_back({mechanism, counted});
    return true;
  }

  /// PTX cannot say which use of a position it means, so only a cubin is at fault for the choice.
  bool take_in_cubin(Mechanism mechanism) {
    return &evidence_.subject.function == &function_ || take(mechanism);
  }

  bool explain_callers(const Chain* seen, const Chain* truth) {
    if (seen->caller == nullptr && truth->caller != nullptr) {
      return take(Mechanism::kCallersNeverWritten) ||
             (follows_line_zero(function_, ptx_) && take(Mechanism::kCallersDroppedAfterLineZero));
    }
    if (origin_.nests_in_callee() && keeps_only_ends(seen, truth)) {
      return take(Mechanism::kMiddleFramesDropped) && explain_name(*seen, *truth, true);
    }
    for (bool is_call = false;; is_call = true) {
      if (is_call && !pass_shadows(seen, truth)) return false;
      const bool ends = seen->caller == nullptr || truth->caller == nullptr;
      const bool goes_on = ends ? seen->caller == truth->caller
                                : same_position(seen->caller->frame, truth->caller->frame);
      if (!goes_on || !explain_name(*seen, *truth, !is_call))
        return is_call && explain_other_use(*seen);
      if (ends) return true;
      seen = seen->caller;
      truth = truth->caller;
    }
  }

  bool explain_name(const Chain& seen, const Chain& truth, bool is_innermost) {
    return has_name_of(evidence_, seen.frame, truth.frame) ||
           (has_kernels_name(evidence_, seen, is_innermost) && take(Mechanism::kNamedAfterKernel));
  }

  /// A counted line of assembly in the callee may land on the call's position.
  bool pass_shadows(const Chain*& call, const Chain* truth) {
    const auto repeats = [](const Chain* one) {
      return one->caller != nullptr && same_position(one->frame, one->caller->frame);
    };
    if (!repeats(call) || repeats(truth)) return true;
    const auto is_shadow = [&](const ptx::Loc& loc) {
      return loc.lines_into_assembly != 0 && loc.position.line == call->frame.line &&
             loc.position.column == call->frame.column.value_or(0);
    };
    if (std::ranges::none_of(code_as<PtxCode>(function_)->function().locs, is_shadow)) return true;
    while (repeats(call)) call = call->caller;
    return take(&evidence_.subject.function == &function_ ? Mechanism::kLinesCounted
                                                          : Mechanism::kCallShadowed);
  }

  /// From `call` on, the chain must be a true one of another use of that position.
  bool explain_other_use(const Chain& call) {
    const LegalChains& legal_chains = *evidence_.subject.legal_chains;
    for (const Chain* use : legal_chains.chains_at(call)) {
      const size_t steps_before = steps_.size();
      const Chain* seen = &call;
      while (seen != nullptr && explain_name(*seen, *use, false)) {
        seen = seen->caller;
        use = use->caller;
      }
      if (seen == nullptr) return take_in_cubin(Mechanism::kLatestCaller);
      steps_.resize(steps_before);
    }
    return call.caller == nullptr && take(Mechanism::kCallersDroppedAfterLineZero) &&
           take_in_cubin(Mechanism::kLatestCaller);
  }

  PredicateArguments arguments_;
  Evidence evidence_;
  const Function& function_;
  const Instruction& origin_;
  const Instruction& ptx_;
  const IsInForce& is_in_force_;
  std::vector<Step> steps_;
};

}  // namespace

std::optional<std::vector<Step>> steps_to_ptx(const FunctionSubject& subject,
                                              const Finding& finding, const Instruction& origin,
                                              const Instruction& ptx,
                                              const IsInForce& is_in_force) {
  if (origin.chain == nullptr || origin.chain->frame.line > ptx.chain->frame.line)
    return std::nullopt;
  return StepFinder(subject, finding, origin, ptx, is_in_force).find();
}

}  // namespace plumbline
