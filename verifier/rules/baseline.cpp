#include "rules/baseline.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "model/compare.h"
#include "readers/cubin/operation_map.h"

namespace plumbline {
namespace {

size_t hash_of_lines(const Chain* chain) {
  size_t hash = 0;
  for (; chain != nullptr; chain = chain->caller) hash = hash * 1000003 + chain->frame.line + 1;
  return hash;
}

/// Empty unless the later function's listing has the earlier's operations, in order.
std::vector<const Site*> align_operation_map(const Function& earlier, const Function& later) {
  std::vector<const Site*> operations;
  for (const Site& site : earlier.sites) {
    if (cubin::is_counted_in_operation_map(site.op)) operations.push_back(&site);
  }
  if (!std::ranges::equal(operations, later.mapped_operations, {}, &Site::op)) return {};
  return operations;
}

double difference(const Chain* left, const Chain* right) {
  double total = 0;
  for (; left != nullptr && right != nullptr; left = left->caller, right = right->caller) {
    const double gap = std::abs(static_cast<double>(left->frame.line) - right->frame.line);
    total += same_file(left->frame, right->frame) ? gap / (gap + 1) : 3;
  }
  return total + static_cast<double>(depth(left) + depth(right));
}

}  // namespace

Baseline::Baseline(const Function& earlier, const Function& later)
    : earlier_(earlier), legal_sites_(earlier.sites), mapped_(align_operation_map(earlier, later)) {
  Chains whole = distinct_chains(earlier);
  whole.push_back(earlier.location);
  if (const Subprogram* own = earlier.subprogram) {
    whole.push_back(own_.chain({own, own->file, own->line}, nullptr));
    if (earlier.scope_line != 0) {
      whole.push_back(own_.chain({own, own->file, earlier.scope_line}, nullptr));
    }
  }
  std::unordered_set<const Chain*> seen;
  for (const Chain* chain : whole) {
    for (; chain != nullptr && seen.insert(chain).second; chain = chain->caller) add_legal(chain);
  }
  for (const Site& site : earlier.sites) {
    if (site.effect() == SiteKind::kWrite) writes_.push_back(site);
    if (site.effect() == SiteKind::kTrap) traps_.push_back(site);
  }
  find_work_of_helpers(later);
}

void Baseline::find_work_of_helpers(const Function& later) {
  std::unordered_set<const Site*> with_code;
  for (const Site& site : later.sites) with_code.insert(mapped_operation(site));
  const bool writes = !effect_instructions(later, SiteKind::kWrite).empty();
  for (const Site& operation : earlier_.sites) {
    const bool left_code = has_operation_map() ? with_code.contains(&operation)
                                               : writes && operation.does_lasting_work;
    if (left_code && operation.is_inlined()) work_of_helpers_.push_back(operation);
  }
}

void Baseline::add_legal(const Chain* chain) {
  by_lines_.emplace(hash_of_lines(chain), legal_.size());
  by_callers_lines_.emplace(hash_of_lines(chain->caller), legal_.size());
  by_innermost_line_.emplace(chain->frame.line, legal_.size());
  legal_.push_back(chain);
  legal_sites_.push_back({.chain = chain});
  const Frame& frame = chain->frame;
  files_.insert(frame.file->normal);
  if (frame.scope_file != nullptr) files_.insert(frame.scope_file->normal);
  definitions_.emplace(frame.subprogram->linkage_name, frame.subprogram);
}

Baseline::Chains Baseline::look_up(const Index& index, size_t key) const {
  std::vector<size_t> positions;
  for (auto [entry, end] = index.equal_range(key); entry != end; ++entry) {
    positions.push_back(entry->second);
  }
  std::ranges::sort(positions);  // So that reports do not depend on the hash table's order.
  Chains chains;
  chains.reserve(positions.size());
  for (const size_t position : positions) chains.push_back(legal_[position]);
  return chains;
}

Baseline::Chains Baseline::chains_at(const Chain& positions) const {
  Chains chains = look_up(by_lines_, hash_of_lines(&positions));
  std::erase_if(chains, [&](const Chain* legal) { return !same_positions(legal, &positions); });
  return chains;
}

Baseline::Chains Baseline::chains_called_from(const Chain& call_path) const {
  Chains chains = look_up(by_callers_lines_, hash_of_lines(&call_path));
  std::erase_if(chains,
                [&](const Chain* legal) { return !same_positions(legal->caller, &call_path); });
  return chains;
}

bool Baseline::has_frame(const Frame& row) const {
  const auto [first, last] = by_innermost_line_.equal_range(row.line);
  return std::any_of(first, last, [&](const auto& entry) {
    return same_position(legal_[entry.second]->frame, row);
  });
}

const Subprogram* Baseline::definition_of(std::string_view linkage_name) const {
  const auto found = definitions_.find(linkage_name);
  return found != definitions_.end() ? found->second : nullptr;
}

std::span<const Site> Baseline::causes_of(SiteKind effect) const {
  return effect == SiteKind::kWrite ? writes_ : traps_;
}

const Site* Baseline::mapped_operation(const Site& instructions) const {
  if (!has_operation_map() || !instructions.mapped_operation) return nullptr;
  return mapped_[*instructions.mapped_operation];
}

const Chain* nearest_chain(const Chain& chain, std::span<const Chain* const> candidates) {
  if (candidates.empty()) return nullptr;
  return std::ranges::min(candidates, {},
                          [&](const Chain* other) { return difference(&chain, other); });
}

}  // namespace plumbline
