#include "gate/stages.h"

#include <algorithm>
#include <tuple>

#include "links/links.h"
#include "model/callees.h"
#include "model/compare.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool same_code(const Function& left, const Function& right) {
  const auto same_instruction = [&](const Instruction& one, const Instruction& other) {
    return one.op == other.op &&
           (left.debug.has_bare_rows ? same_positions : same_chain)(one.chain, other.chain);
  };
  const bool is_defined =
      left.debug.subprogram != nullptr && left.debug.subprogram->file != nullptr;
  return same_positions(left.debug.location, right.debug.location) &&
         (!is_defined || (right.debug.subprogram != nullptr &&
                          same_definition(*left.debug.subprogram, *right.debug.subprogram))) &&
         std::ranges::equal(left.instructions, right.instructions, same_instruction);
}

bool same_arch(const Artifact& left, const Artifact& right) {
  return without_arch_suffix(left.arch) == without_arch_suffix(right.arch);
}

std::pair<Stage, size_t> place_of(const Stages::Definition& definition) {
  return {definition.owner->stage, definition.home};
}

/// One in each stage.
constexpr ptrdiff_t kFewDefinitions = 4;

/// Many loose files may have one kernel, and each would be compared with all of the stage before.
std::vector<Stages::Definition> drop_copies(const std::vector<Stages::Definition>& all) {
  std::vector<Stages::Definition> kept;
  std::map<std::tuple<Stage, std::string_view, std::string_view, bool>, const Function*> firsts;
  for (const Stages::Definition& one : all) {
    if (one.home == 0) {
      const Function& function = *one.function;
      const auto [first, is_new] = firsts.try_emplace(
          {function.stage, one.owner->arch, embedded_target(function), function.is_kernel},
          &function);
      if (!is_new && same_code(*first->second, function)) continue;
    }
    kept.push_back(one);
  }
  return kept;
}

/// The canonical symbols of the functions that are inlined into it.
std::set<std::string> inlined_into(const Function& function) {
  std::set<const Subprogram*> inlined;
  for (const Chain* chain : distinct_chains(function)) {
    for (; chain->caller != nullptr; chain = chain->caller) inlined.insert(chain->frame.subprogram);
  }
  for (const Scope& scope : function.debug.inlined_calls()) inlined.insert(scope.callee);
  std::set<std::string> symbols;
  for (const Subprogram* subprogram : inlined)
    symbols.insert(canonical_symbol(subprogram->linkage_name));
  return symbols;
}

}  // namespace

Stages::Stages(std::span<const Artifact* const> artifacts, std::span<const std::string> names)
    : artifacts_(artifacts.begin(), artifacts.end()), selects_all_(names.empty()) {
  std::map<std::pair<std::string_view, size_t>, size_t> fatbins;
  for (const Artifact* artifact : artifacts) {
    const bool is_file = artifact->member.empty();
    (is_file ? stages_of_files_ : stages_of_images_).insert(artifact->stage);
    const size_t home = homes_[artifact] =
        is_file ? 0
                : fatbins.try_emplace({artifact->path, artifact->fatbin}, fatbins.size() + 1)
                      .first->second;
    const size_t order = orders_.try_emplace(artifact, orders_.size()).first->second;
    if (!artifact->functions.empty()) owners_.emplace(artifact->functions.data(), artifact);
    for (const Function& function : artifact->functions) {
      const std::string symbol = canonical_symbol(function.symbol);
      definitions_[symbol].push_back({&function, artifact, home, order});
      // A symbol need not show the source name, which another stage may know.
      if (std::ranges::any_of(names, [&](const auto& name) { return function.is_named(name); }))
        selected_.insert(symbol);
    }
  }
  for (auto& [symbol, same] : definitions_) {
    if (same.size() > 1) std::ranges::stable_sort(same, {}, place_of);
    if (std::ranges::count(same, 0U, &Definition::home) > kFewDefinitions)
      without_copies_[symbol] = drop_copies(same);
  }
}

Stages::Definitions Stages::without_copies(std::string_view symbol) const {
  const auto found = without_copies_.empty() ? without_copies_.end()
                                             : without_copies_.find(canonical_symbol(symbol));
  return found != without_copies_.end() ? Definitions(found->second) : definitions(symbol);
}

const Artifact& Stages::owner(const Function& function) const {
  return *std::prev(owners_.upper_bound(&function))->second;
}

Stages::Definitions Stages::definitions(std::string_view symbol) const {
  const auto found = definitions_.find(canonical_symbol(symbol));
  if (found == definitions_.end()) return {};
  return found->second;
}

Stages::Definitions Stages::among(Definitions all, Stage stage, size_t first_home,
                                  size_t last_home) {
  return {std::ranges::lower_bound(all, std::pair(stage, first_home), {}, place_of),
          std::ranges::upper_bound(all, std::pair(stage, last_home), {}, place_of)};
}

std::vector<const Function*> Stages::selected_functions(const Artifact& artifact) const {
  std::vector<const Function*> selected;
  for (const Function& function : artifact.functions) {
    if (selects_all_ || selected_.contains(canonical_symbol(function.symbol)))
      selected.push_back(&function);
  }
  return selected;
}

std::vector<Stages::Definition> Stages::candidates_for(const Artifact& artifact,
                                                       const Function& function) const {
  const Definitions all = without_copies(function.symbol);
  const size_t home = homes_.at(&artifact);
  // PTX for one architecture may stand beside cubins that were made from others.
  const auto is_for_other_cubin = [&](const Definition& other) {
    if (other.owner->stage != Stage::kPtx) return false;
    const std::string_view target = embedded_target(function);
    const auto is_made_from_it = [&](const Definition& cubin) {
      return embedded_target(*cubin.function) == other.owner->arch;
    };
    return !target.empty() && target != other.owner->arch &&
           (other.home != 0 || std::ranges::any_of(among(all, Stage::kCubin), is_made_from_it));
  };
  const auto is_candidate = [&](const Definition& other) {
    // tileiras inlines every call.
    const bool is_comparable = function.is_kernel == other.function->is_kernel &&
                               (function.is_kernel || capabilities(*other.owner).calls);
    const bool fits_arch = other.owner->arch.empty() || same_arch(*other.owner, artifact);
    return is_comparable && (home == 0 || other.home == 0 || fits_arch) &&
           !is_for_other_cubin(other);
  };
  std::vector<Definition> candidates;
  for (const Stage stage : {Stage::kPtx, Stage::kLlvmIr, Stage::kBytecode}) {
    if (stage >= artifact.stage || !candidates.empty()) continue;
    const auto add = std::back_inserter(candidates);
    std::ranges::copy_if(among(all, stage, 0, home == 0 ? SIZE_MAX : 0), add, is_candidate);
    if (home != 0) std::ranges::copy_if(among(all, stage, home, home), add, is_candidate);
  }
  return candidates;
}

const Function* Stages::in_unit(const Artifact& artifact, const Function& function) const {
  const Function* found = nullptr;
  for (const Definition& other : among(definitions(function.symbol), Stage::kPtx)) {
    if (other.owner->path != artifact.path || other.owner->arch != embedded_target(function) ||
        !is_assembled_from(function, *other.function))
      continue;
    if (found != nullptr && !same_code(*found, *other.function)) return nullptr;
    found = other.function;
  }
  return found;
}

const Function* Stages::earlier(const Artifact& artifact, const Function& function) const {
  const std::vector<Definition> candidates = candidates_for(artifact, function);
  if (candidates.empty()) return artifact.is_linked ? in_unit(artifact, function) : nullptr;

  const size_t home = homes_.at(&artifact);
  const auto nearness = [&](const Definition& other) {
    const bool is_its_text = candidates.size() > 1 && other.owner->stage == Stage::kPtx &&
                             other.owner->arch == embedded_target(function);
    return std::tuple(is_its_text, same_arch(*other.owner, artifact),
                      home != 0 && other.home == home);
  };
  const Definition nearest = std::ranges::max(candidates, {}, nearness);
  for (const Definition& other : candidates) {
    if (other.function == nearest.function || nearness(other) != nearness(nearest) ||
        same_code(*nearest.function, *other.function))
      continue;
    // Each unit may have its own static function of one name.
    if (!function.is_kernel) return nullptr;
    fail("{} and {} define the kernel {} differently, so {} cannot be compared with either",
         nearest.owner->name(), other.owner->name(), function.symbol, artifact.name());
  }
  return nearest.function;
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
    return std::ranges::any_of(among(definitions(function.symbol), stage),
                               [](const Definition& same) { return same.function->is_kernel; });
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
  const Artifact& artifact = owner(caller);
  const auto nearness = [&](const Definition& other) {
    return std::tuple(same_arch(*other.owner, artifact), other.owner == &artifact,
                      other.function->section == caller.section,
                      other.owner->path == artifact.path);
  };
  const size_t home = homes_.at(&artifact);
  const Definitions all = definitions(symbol);
  // A library may have a copy in each image, so the caller's own is looked for first.
  Definitions candidates = std::ranges::equal_range(among(all, caller.stage, home, home),
                                                    orders_.at(&artifact), {}, &Definition::order);
  if (candidates.empty()) candidates = among(all, caller.stage);
  if (candidates.empty()) return nullptr;
  const Definition nearest = std::ranges::max(candidates, {}, nearness);
  return same_arch(*nearest.owner, artifact) ? nearest.function : nullptr;
}

std::optional<Function> Stages::with_all_callees(const Function& function,
                                                 LocationPool& pool) const {
  if (!has_calls(function)) return std::nullopt;
  return with_callees(
      function,
      [this](const Function& caller, std::string_view symbol) { return callee(caller, symbol); },
      [](const Function& /*callee*/) { return true; }, pool);
}

std::optional<Function> Stages::with_inlined_callees(const Function& earlier, const Function& later,
                                                     LocationPool& pool) const {
  if (earlier.debug.has_bare_rows || !has_calls(earlier)) return std::nullopt;
  const std::set<std::string> inlined = inlined_into(later);
  std::set<std::string> still_called;
  for (const Instruction& instruction : later.instructions) {
    if (!instruction.callee().empty()) still_called.insert(canonical_symbol(instruction.callee()));
  }
  const auto may_be_inlined = [&](const Function& callee) {
    const std::string symbol = canonical_symbol(callee.symbol);
    return callee.debug.mode == Mode::kNone || inlined.contains(symbol) ||
           (callee.debug.subprogram != nullptr &&
            inlined.contains(canonical_symbol(callee.debug.subprogram->linkage_name))) ||
           (!later.debug.has_bare_rows && !still_called.contains(symbol));
  };
  return with_callees(
      earlier,
      [this](const Function& caller, std::string_view symbol) { return callee(caller, symbol); },
      may_be_inlined, pool);
}

}  // namespace plumbline
