#include "gate/stages.h"

#include <algorithm>
#include <tuple>

#include "model/callees.h"
#include "model/compare.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool same_code(const Function& left, const Function& right) {
  const auto same_site = [&](const Site& one, const Site& other) {
    return one.op == other.op &&
           (left.has_bare_rows ? same_positions : same_chain)(one.chain, other.chain);
  };
  const bool is_defined = left.subprogram != nullptr && left.subprogram->file != nullptr;
  return same_positions(left.location, right.location) &&
         (!is_defined ||
          (right.subprogram != nullptr && same_definition(*left.subprogram, *right.subprogram))) &&
         std::ranges::equal(left.sites, right.sites, same_site);
}

bool same_arch(const Artifact& left, const Artifact& right) {
  return without_arch_suffix(left.arch) == without_arch_suffix(right.arch);
}

bool same_fatbin(const Artifact& left, const Artifact& right) {
  return !left.member.empty() && left.path == right.path && left.fatbin == right.fatbin;
}

bool belong_together(const Artifact& left, const Artifact& right) {
  return left.member.empty() || right.member.empty() ||
         (same_fatbin(left, right) && same_arch(left, right));
}

/// The canonical symbols of the functions that are inlined into it.
std::set<std::string> inlined_into(const Function& function) {
  std::set<const Subprogram*> inlined;
  for (const Chain* chain : distinct_chains(function)) {
    for (; chain->caller != nullptr; chain = chain->caller) inlined.insert(chain->frame.subprogram);
  }
  for (const InlinedScope& scope : function.scopes) inlined.insert(scope.callee);
  std::set<std::string> symbols;
  for (const Subprogram* subprogram : inlined)
    symbols.insert(canonical_symbol(subprogram->linkage_name));
  return symbols;
}

}  // namespace

Stages::Stages(std::span<const Artifact* const> artifacts, std::span<const std::string> names)
    : artifacts_(artifacts.begin(), artifacts.end()), names_(names) {
  for (const Artifact* artifact : artifacts) {
    (artifact->member.empty() ? stages_of_files_ : stages_of_images_).insert(artifact->stage);
    for (const Function& function : artifact->functions) {
      definitions_[canonical_symbol(function.symbol)].push_back(&function);
      owners_.emplace(&function, artifact);
    }
  }
}

std::span<const Function* const> Stages::definitions(std::string_view symbol) const {
  const auto found = definitions_.find(canonical_symbol(symbol));
  if (found == definitions_.end()) return {};
  return found->second;
}

std::vector<const Function*> Stages::selected_functions(const Artifact& artifact) const {
  std::vector<const Function*> selected;
  for (const Function& function : artifact.functions) {
    // A symbol need not show the source name, which another stage may know.
    const auto means_it = [&](const std::string& name) {
      return std::ranges::any_of(definitions(function.symbol),
                                 [&](const Function* same) { return same->is_named(name); });
    };
    if (names_.empty() || std::ranges::any_of(names_, means_it)) selected.push_back(&function);
  }
  return selected;
}

const Function* Stages::earlier(const Artifact& artifact, const Function& function) const {
  std::vector<const Function*> candidates;
  for (const Function* other : definitions(function.symbol)) {
    // tileiras inlines every call.
    const bool is_comparable = function.is_kernel
                                   ? other->is_kernel
                                   : !other->is_kernel && other->stage != Stage::kBytecode;
    if (is_comparable && other->stage < artifact.stage && belong_together(owner(*other), artifact))
      candidates.push_back(other);
  }
  if (candidates.empty()) return nullptr;
  const auto nearness = [&](const Function* other) {
    return std::tuple(other->stage, same_arch(owner(*other), artifact),
                      same_fatbin(owner(*other), artifact));
  };
  const Function* nearest = std::ranges::max(candidates, {}, nearness);
  for (const Function* other : candidates) {
    if (other == nearest || nearness(other) != nearness(nearest) || same_code(*nearest, *other))
      continue;
    // Each unit may have its own static function of one name.
    if (!function.is_kernel) return nullptr;
    fail("{} and {} define the kernel {} differently, so {} cannot be compared with either",
         owner(*nearest).name(), owner(*other).name(), function.symbol, artifact.name());
  }
  return nearest;
}

std::vector<const Artifact*> Stages::ptx_of(const Artifact& cubin) const {
  std::vector<const Artifact*> texts;
  for (const Function* function : selected_functions(cubin)) {
    const Function* source = earlier(cubin, *function);
    if (source != nullptr && source->stage == Stage::kPtx) add_once(texts, &owner(*source));
  }
  return texts;
}

std::optional<Stage> Stages::stage_without(const Artifact& artifact,
                                           const Function& function) const {
  if (!function.is_kernel) return std::nullopt;
  const auto is_in = [&](Stage stage) {
    return std::ranges::any_of(definitions(function.symbol), [&](const Function* same) {
      return same->is_kernel && same->stage == stage;
    });
  };
  for (const Stage stage : stages_of_files_) {
    if (!is_in(stage)) return stage;
  }
  // A container need not have each kernel both as PTX and as a cubin.
  const bool is_made_from_it = artifact.member.empty() && !stages_of_images_.empty() &&
                               artifact.stage < *stages_of_images_.rbegin();
  if (is_made_from_it && !std::ranges::any_of(stages_of_images_, [&](Stage stage) {
        return stage > artifact.stage && is_in(stage);
      })) {
    return *stages_of_images_.rbegin();
  }
  return std::nullopt;
}

const Function* Stages::callee(const Function& caller, std::string_view symbol) const {
  const Artifact& home = owner(caller);
  std::vector<const Function*> candidates;
  for (const Function* other : definitions(symbol)) {
    if (other->stage == caller.stage && same_arch(owner(*other), home)) candidates.push_back(other);
  }
  if (candidates.empty()) return nullptr;
  return std::ranges::max(candidates, {}, [&](const Function* other) {
    return std::tuple(&owner(*other) == &home, other->section == caller.section,
                      owner(*other).path == home.path);
  });
}

std::optional<Function> Stages::with_all_callees(const Function& function,
                                                 LocationPool& pool) const {
  if (function.stage == Stage::kBytecode || !has_calls(function)) return std::nullopt;
  return with_callees(
      function,
      [this](const Function& caller, std::string_view symbol) { return callee(caller, symbol); },
      [](const Function& /*callee*/) { return true; }, pool);
}

std::optional<Function> Stages::with_inlined_callees(const Function& earlier, const Function& later,
                                                     LocationPool& pool) const {
  if (earlier.stage == Stage::kBytecode || earlier.has_bare_rows || !has_calls(earlier))
    return std::nullopt;
  const std::set<std::string> inlined = inlined_into(later);
  std::set<std::string> still_called;
  for (const Site& site : later.sites) {
    if (site.callee != nullptr) still_called.insert(canonical_symbol(*site.callee));
  }
  const auto may_be_inlined = [&](const Function& callee) {
    const std::string symbol = canonical_symbol(callee.symbol);
    return callee.mode == Mode::kNone || inlined.contains(symbol) ||
           (callee.subprogram != nullptr &&
            inlined.contains(canonical_symbol(callee.subprogram->linkage_name))) ||
           (!later.has_bare_rows && !still_called.contains(symbol));
  };
  return with_callees(
      earlier,
      [this](const Function& caller, std::string_view symbol) { return callee(caller, symbol); },
      may_be_inlined, pool);
}

}  // namespace plumbline
