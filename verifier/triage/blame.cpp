#include "triage/blame.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "limitations/predicates.h"
#include "rules/rule.h"
#include "support/text.h"
#include "toolchain/releases.h"
#include "triage/probes.h"

namespace plumbline::triage {
namespace {

enum class SwapResult : uint8_t { kShows, kFree, kNoEvidence };

class ComponentSearch {
 public:
  ComponentSearch(const Runner& runner, const Settings& settings, const Job& bad,
                  const Cause& cause)
      : runner_(runner), settings_(settings), bad_(bad), cause_(cause) {}

  Blame conclude(const Toolchain* good, std::span<const ReportFinding* const> findings) && {
    if (bad_.test_case.stage() == Stage::kPtx)
      return {{"ptxas"}, false, {"the input is PTX, which is free of it"}};
    const bool has_tileiras = bad_.test_case.stage() == Stage::kBytecode;
    if (!has_tileiras) suspects_.erase(Component::kTileiras);
    if (!follow_links(findings)) look_at_ptx();
    if (has_tileiras) try_own_components(good);
    if (!blame_.is_incompatible && good != nullptr) swap_with(*good);
    if (!blame_.is_incompatible && good == nullptr)
      blame_.evidence.emplace_back(
          "no toolchain that was given is free of it, so there is none to swap with");
    for (const Component suspect : suspects_) blame_.suspects.emplace_back(to_string(suspect));
    return std::move(blame_);
  }

 private:
  bool is_refusal() const { return cause_.rules.front() == kRefusal; }

  /// False if the links tell nothing.
  bool follow_links(std::span<const ReportFinding* const> findings) {
    size_t in_ptx = 0;
    size_t in_cubin = 0;
    for (const ReportFinding* finding : findings) {
      if (finding->introduced_in == Stage::kPtx) in_ptx += finding->count;
      if (finding->introduced_in == Stage::kCubin) in_cubin += finding->count;
    }
    if (in_ptx == in_cubin || predicate_named(cause_.symptom).is_open_in_ptx) return false;
    const size_t linked = in_ptx + in_cubin;
    if (in_ptx > in_cubin) {
      blame_.evidence.push_back(
          fmt::format("the PTX that ptxas is given has it already, in {} of {}", in_ptx,
                      counted(linked, "linked instruction")));
      suspects_.erase(Component::kPtxas);
    } else {
      blame_.evidence.push_back(
          fmt::format("the PTX that ptxas is given is free of it, in {} of {}", in_cubin,
                      counted(linked, "linked instruction")));
      suspects_ = {Component::kPtxas};
    }
    return true;
  }

  void look_at_ptx() {
    const Outcome ptx = runner_.run_to_ptx(bad_, settings_);
    const bool is_before_ptxas =
        is_refusal() ? ptx.cell.state == CellState::kRefused : ptx.shows(cause_.symptom);
    const bool has_such_finding =
        std::ranges::any_of(ptx.report.findings, [&](const ReportFinding& finding) {
          // Without the cubin's operation map, a fault may not be told from others of its rule.
          return finding.shape.symptom == finding.rule && contains(cause_.rules, finding.rule);
        });
    if (is_before_ptxas) {
      blame_.evidence.emplace_back(is_refusal() ? "it fails before ptxas is run"
                                                : "the PTX that ptxas is given has it already");
      suspects_.erase(Component::kPtxas);
    } else if (ptx.has_run() && is_refusal()) {
      blame_.evidence.emplace_back("PTX is written, and ptxas refuses it");
    } else if (ptx.has_run() && !has_such_finding && !may_hide_in_ptx()) {
      blame_.evidence.emplace_back("the PTX that ptxas is given is free of it");
      suspects_ = {Component::kPtxas};
    } else {
      blame_.evidence.push_back("the PTX that ptxas is given tells nothing" +
                                (ptx.cell.reason.empty() ? "" : ": " + ptx.cell.reason));
    }
  }

  bool may_hide_in_ptx() const {
    return predicate_named(cause_.symptom).may_hide_in_ptx ||
           rule_named(cause_.symptom).may_hide_in_ptx;
  }

  SwapResult attempt(const Toolchain& toolchain) {
    const auto [known, is_new] =
        results_.try_emplace(toolchain.identity(), SwapResult::kNoEvidence);
    if (!is_new) return known->second;
    const Outcome outcome =
        runner_.run({bad_.test_case, toolchain, bad_.arch, bad_.mode}, settings_);
    std::string verdict = outcome.has_run() ? "loses every location, which is no evidence"
                                            : "cannot run, which is no evidence";
    // A mix that refuses everything says nothing about one refusal.
    const bool works =
        outcome.has_run() ||
        (is_refusal() &&
         runner_.run({built_in_probes().front(), toolchain, bad_.arch, bad_.mode}, settings_)
             .has_run());
    if (works && outcome.could_show(cause_.symptom)) {
      known->second = outcome.shows(cause_.symptom) ? SwapResult::kShows : SwapResult::kFree;
      verdict = known->second == SwapResult::kShows ? "has it" : "is free of it";
    }
    blame_.evidence.push_back(fmt::format("{} {}", name_of(toolchain.fingerprint()), verdict));
    return known->second;
  }

  void try_own_components(const Toolchain* good) {
    const Fingerprint& versions = bad_.toolchain.fingerprint();
    const std::vector<Component> foreign = foreign_components(versions);
    if (foreign.empty()) return;
    const Toolchain release(versions[Component::kTileiras]);
    const Toolchain& own =
        good != nullptr && good->fingerprint() == release.fingerprint() ? *good : release;
    Toolchain restored = bad_.toolchain;
    for (const Component component : foreign) restored = restored.with(component, own);
    if (attempt(restored) != SwapResult::kFree) return;

    std::set<Component> cures;
    for (const Component component : foreign) {
      if (attempt(bad_.toolchain.with(component, own)) == SwapResult::kFree)
        cures.insert(component);
    }
    if (cures.empty()) {
      std::ranges::copy_if(foreign, std::inserter(cures, cures.end()),
                           [&](Component component) { return suspects_.contains(component); });
    }
    suspects_ = cures.empty() ? std::set(foreign.begin(), foreign.end()) : cures;
    blame_.is_incompatible = true;
  }

  void swap_with(const Toolchain& good) {
    const Toolchain& bad = bad_.toolchain;
    results_.emplace(bad.identity(), SwapResult::kShows);
    results_.emplace(good.identity(), SwapResult::kFree);
    blame_.evidence.push_back(fmt::format("{} is free of it", good.name()));
    if (suspects_.size() == 1) return;
    std::set<Component> differing;
    std::ranges::copy_if(suspects_, std::inserter(differing, differing.end()),
                         [&](Component component) {
                           return bad.fingerprint()[component] != good.fingerprint()[component];
                         });
    if (!differing.empty()) suspects_ = differing;

    // An older ptxas refuses newer PTX. Where it is not a suspect, the newer one serves all swaps.
    const bool bad_has_newer_ptxas = is_older(good.only(Component::kPtxas).fingerprint(),
                                              bad.only(Component::kPtxas).fingerprint());
    const Toolchain& newer = bad_has_newer_ptxas ? bad : good;
    const auto swapped = [&](const Toolchain& base, Component component, const Toolchain& donor) {
      const Toolchain mix = base.with(component, donor);
      return suspects_.contains(Component::kPtxas) ? mix : mix.with(Component::kPtxas, newer);
    };
    std::set<Component> implicated;
    std::set<Component> not_cleared;
    for (const Component component : suspects_.size() > 1 ? differing : std::set<Component>()) {
      const SwapResult without_it = attempt(swapped(bad, component, good));
      const SwapResult with_only_it = attempt(swapped(good, component, bad));
      if (without_it == SwapResult::kFree || with_only_it == SwapResult::kShows)
        implicated.insert(component);
      if (without_it != SwapResult::kShows) not_cleared.insert(component);
    }
    if (!implicated.empty()) {
      suspects_ = implicated;
    } else if (!not_cleared.empty()) {
      suspects_ = not_cleared;
    }
  }

  const Runner& runner_;
  const Settings& settings_;
  const Job& bad_;
  const Cause& cause_;
  std::set<Component> suspects_{kComponents.begin(), kComponents.end()};
  std::map<std::string, SwapResult> results_;
  Blame blame_;
};

}  // namespace

Blame assign_blame(const Runner& runner, const Settings& settings, const Job& bad,
                   const Toolchain* good, const Cause& cause,
                   std::span<const ReportFinding* const> findings) {
  return ComponentSearch(runner, settings, bad, cause).conclude(good, findings);
}

}  // namespace plumbline::triage
