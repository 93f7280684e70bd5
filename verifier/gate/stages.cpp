#include "gate/stages.h"

#include <algorithm>

#include "model/compare.h"
#include "support/error.h"

namespace plumbline {
namespace {

bool same_code(const Function& left, const Function& right) {
  const auto same_site = [](const Site& one, const Site& other) {
    return one.op == other.op && same_chain(one.chain, other.chain);
  };
  return same_chain(left.location, right.location) &&
         (left.subprogram == nullptr || same_definition(*left.subprogram, *right.subprogram)) &&
         std::ranges::equal(left.sites, right.sites, same_site);
}

}  // namespace

Stages::Stages(std::span<const Artifact* const> artifacts, std::span<const std::string> names)
    : names_(names) {
  for (const Artifact* artifact : artifacts) {
    auto& kernels = kernels_[artifact->stage];
    for (const Function& function : artifact->functions) {
      if (function.is_kernel) kernels.emplace(function.symbol, Definition{artifact, &function});
    }
  }
}

std::vector<const Function*> Stages::selected_functions(const Artifact& artifact) const {
  std::vector<const Function*> selected;
  for (const Function& function : artifact.functions) {
    const auto means_it = [&](const std::string& name) {
      // A symbol need not show the source name, which another stage may know.
      return function.is_named(name) || std::ranges::any_of(kernels_, [&](const auto& stage) {
               const auto same = stage.second.find(function.symbol);
               return same != stage.second.end() && same->second.function->is_named(name);
             });
    };
    if (names_.empty() || std::ranges::any_of(names_, means_it)) selected.push_back(&function);
  }
  return selected;
}

const Function* Stages::earlier(const Artifact& artifact, const Function& function) const {
  const auto stage = kernels_.find(artifact.stage);
  if (!function.is_kernel || stage == kernels_.begin()) return nullptr;
  const auto [first, last] = std::prev(stage)->second.equal_range(function.symbol);
  if (first == last) return nullptr;
  for (auto other = std::next(first); other != last; ++other) {
    if (same_code(*first->second.function, *other->second.function)) continue;
    fail("{} and {} define the kernel {} differently, so {} cannot be compared with either",
         first->second.artifact->path, other->second.artifact->path, function.symbol,
         artifact.path);
  }
  return first->second.function;
}

std::optional<Stage> Stages::stage_without(const Function& function) const {
  for (const auto& [stage, kernels] : kernels_) {
    if (function.is_kernel && !kernels.contains(function.symbol)) return stage;
  }
  return std::nullopt;
}

}  // namespace plumbline
