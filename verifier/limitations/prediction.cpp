#include "limitations/prediction.h"

#include <algorithm>

#include "limitations/distortion.h"
#include "limitations/mechanisms.h"
#include "limitations/ptx_prediction.h"
#include "links/ptxas_rows.h"
#include "model/compare.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Steps = std::vector<Step>;

Mechanisms mechanisms_of(const Steps& steps) {
  Mechanisms all;
  for (const Step& step : steps) all.add(step.mechanism);
  return all;
}

Range range_at_fault(const Finding& finding, const Instruction& run) {
  return finding.link != nullptr ? finding.link->range : Range{run.begin, run.end};
}

bool is_predictable(const FunctionSubject& subject, const Finding& finding,
                    const Instruction& instruction) {
  if (instruction.is_in_callee()) return false;
  const Links* links = subject.lineage->to_ptx();
  if (links == nullptr) return true;
  const std::span<const PredictedRow> rows =
      links->predicted_in(range_at_fault(finding, instruction));
  return !rows.empty() && std::ranges::all_of(rows, &PredictedRow::source);
}

class Predictor {
 public:
  Predictor(const FunctionSubject& subject, const Finding& finding, const IsInForce& is_in_force)
      : subject_(subject),
        finding_(finding),
        is_in_force_(is_in_force),
        is_about_positions_(finding.rule->is_about_positions || finding.rule->comes_second) {}

  /// Adds the steps for one instruction. False if it needs none, or others than are in force.
  bool explain(const Instruction& instruction, Steps& all) const {
    if (instruction.chain == nullptr || !is_predictable(subject_, finding_, instruction))
      return false;
    Steps steps;
    if (const Links* links = subject_.lineage->to_ptx()) {
      const Range range = range_at_fault(finding_, instruction);
      for (const PredictedRow& row : links->predicted_in(range)) {
        // Code on line 0 has no true location, and lets the row before it run on.
        const bool runs_on = row.begin < range.begin && is_row(*instruction.chain, row);
        if (!explain_row(*instruction.chain, row, steps) && !runs_on) return false;
      }
    } else if (!explain_ptx(instruction, steps)) {
      return false;
    }
    const Mechanisms used = mechanisms_of(steps);
    if ((is_about_positions_ ? used - kMechanismsOfNames : used).is_empty()) return false;
    for (const Step& step : steps) add_once(all, step);
    return true;
  }

 private:
  bool is_row(const Chain& seen, const PredictedRow& row) const {
    if (subject_.function.debug.has_bare_rows) return same_position(seen.frame, row.chain->frame);
    // A linker may have lost the names.
    return is_as_predicted(seen, row, !subject_.artifact.is_linked || !is_about_positions_);
  }

  bool explain_row(const Chain& seen, const PredictedRow& row, Steps& all) const {
    Steps steps;
    if (!is_row(seen, row) || !explain_ptx(*row.source, steps)) return false;
    // A bare row has no callers to inherit, so at the right position it has lost nothing.
    const bool is_unharmed = subject_.function.debug.has_bare_rows &&
                             same_position(seen.frame, row.source->chain->frame);
    for (const NamedMechanism& named : all_mechanisms()) {
      if (!is_unharmed && row.faults.has(named.mechanism)) steps.push_back({named.mechanism});
    }
    // A shadow is a counted line itself.
    if ((mechanisms_of(steps) - kMechanismsOfNames - Mechanisms{Mechanism::kCallShadowed})
            .has_several())
      steps.push_back({Mechanism::kCombination});
    if (!std::ranges::all_of(steps, is_in_force_)) return false;
    for (const Step& step : steps) add_once(all, step);
    return true;
  }

  /// From an origin that the finding allows, and that the instruction's link allows if it has one.
  bool explain_ptx(const Instruction& ptx, Steps& steps) const {
    const auto is_allowed = [&](const Chain* chain) {
      return any_nearby(finding_.origins, [&](const Instruction& origin) {
        return origin.chain != nullptr && same_positions(origin.chain, chain);
      });
    };
    const Links* to_ir = subject_.lineage->to_ir();
    const bool is_against_ptx =
        finding_.link != nullptr && finding_.link->row_fault == RowFault::kOther;
    if (to_ir == nullptr || is_against_ptx) return is_allowed(ptx.chain);
    const auto leads_there = [&](const Instruction& origin) {
      const std::optional<Steps> found =
          steps_to_ptx(subject_, finding_, origin, ptx, is_in_force_);
      if (found) steps.insert(steps.end(), found->begin(), found->end());
      return found.has_value();
    };
    const std::span<const Link> links = to_ir->of(ptx);
    if (links.empty()) return any_nearby(finding_.origins, leads_there);
    return std::ranges::any_of(links.front().origins, [&](const Instruction& origin) {
      return origin.chain->frame.line <= ptx.chain->frame.line && is_allowed(origin.chain) &&
             leads_there(origin);
    });
  }

  const FunctionSubject& subject_;
  const Finding& finding_;
  const IsInForce& is_in_force_;
  bool is_about_positions_;
};

}  // namespace

bool can_predict(const FunctionSubject& subject, const Finding& finding, Mechanism mechanism) {
  constexpr Mechanisms kOfBareRows = {Mechanism::kLinesCounted, Mechanism::kRowOmitted,
                                      Mechanism::kCombination};
  if (!subject.has(Need::kPtx) || finding.origins.empty() || finding.scope != nullptr ||
      (subject.function.debug.has_bare_rows && !kOfBareRows.has(mechanism)))
    return false;
  if (finding.is_absence()) {
    const Links* links = subject.lineage->to_ptx();
    return !finding.selected.empty() && !finding.origins.front().is_in_callee() &&
           (links == nullptr || !links->predicted_rows.empty());
  }
  return std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
    return is_predictable(subject, finding, *instruction);
  });
}

std::vector<Step> predict(const FunctionSubject& subject, const Finding& finding,
                          const IsInForce& is_in_force) {
  const Predictor predictor(subject, finding, is_in_force);
  Steps steps;
  const auto explains = [&](const Instruction* one) { return predictor.explain(*one, steps); };
  // An absent chain needs one instruction that should have had it.
  const bool is_explained = finding.is_absence()
                                ? any_nearby(finding.selected, explains)
                                : std::ranges::all_of(finding.instructions, explains);
  return is_explained ? steps : Steps();
}

}  // namespace plumbline
