#include "rules/baseline.h"

#include <algorithm>
#include <cmath>

#include "model/callees.h"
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
  if (earlier.stage != Stage::kBytecode) return operations;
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
    // A line that is late keeps its column.
    if (left->frame.column && right->frame.column && left->frame.column != right->frame.column)
      total += 0.8;
  }
  return total + static_cast<double>(depth(left) + depth(right));
}

bool is_call_of_unknown(const Site& site) {
  return site.kind == SiteKind::kCall && !site.has_known_callee;
}

/// In LLVM IR or PTX. A product and a sum may each fuse into their caller's; a third cannot.
std::vector<Site> lasting_work_of_helpers(const Function& earlier, const Function& later) {
  const bool may_still_call = later.stage == Stage::kCubin || has_calls(later);
  std::map<const Chain*, int> arithmetic_by_call;
  std::set<std::pair<std::string_view, uint32_t>> lines_left;
  for (const Chain* chain : distinct_chains(later))
    lines_left.emplace(chain->frame.file->normal, chain->frame.line);
  // Behind a branch it may be dead. Had it been charged to its call, that line would have code.
  bool may_be_skipped = false;
  const auto is_dead = [&](const Site& site) {
    const Frame& call = outermost(*site.chain);
    return may_be_skipped && !lines_left.contains({call.file->normal, call.line});
  };
  std::vector<Site> work;
  for (const Site& site : earlier.sites) {
    may_be_skipped =
        may_be_skipped || site.op == "br" || site.op == "switch" || site.op.starts_with("bra");
    if (!site.is_inlined() || !site.has_line() || (site.is_in_callee && may_still_call)) continue;
    if (is_dead(site)) continue;
    const bool is_access =
        site.kind == SiteKind::kAtomic ||
        (!site.is_generic && (site.kind == SiteKind::kLoad || site.kind == SiteKind::kStore));
    if (is_access || (site.is_arithmetic && ++arithmetic_by_call[site.chain->caller] > 2)) {
      work.push_back(site);
    }
  }
  return work;
}

}  // namespace

Baseline::Baseline(const Function& earlier, const Function& later)
    : earlier_(earlier),
      later_(later),
      legal_sites_(earlier.sites),
      mapped_(align_operation_map(earlier, later)) {
  if (earlier.has_bare_rows) {
    add_bare_rows();
  } else {
    for (const Site& site : earlier.sites) add_chain(site.chain);
    add_chain(earlier.location);
  }
  if (const Subprogram* own = earlier.subprogram; own != nullptr && own->file != nullptr) {
    add_chain(own_.chain({own, own->file, own->line}, nullptr));
    if (earlier.scope_line != 0)
      add_chain(own_.chain({own, own->file, earlier.scope_line}, nullptr));
  }
  for (const Site& site : earlier.sites) add_cause(site);
  adopt_unknown_callees();
  find_work_of_helpers();
}

void Baseline::add_bare_rows() {
  for (const Chain* row : distinct_chains(earlier_)) {
    Frame frame = row->frame;
    frame.subprogram = earlier_.subprogram;
    add_chain(own_.chain(frame, nullptr));
  }
  for (const InlinedScope& scope : earlier_.scopes) {
    const Subprogram* callee = scope.callee;
    const SourcePath* file = callee->file != nullptr ? callee->file : scope.call_path->frame.file;
    add_chain(own_.chain({callee, file, callee->line}, scope.call_path));
  }
}

void Baseline::add_cause(const Site& site) {
  const bool may_do_anything = earlier_.stage == Stage::kLlvmIr && is_call_of_unknown(site);
  if (may_do_anything || site.is_inline_assembly) assembly_.push_back(site);
  if (may_do_anything || site.effect() == SiteKind::kWrite) writes_.push_back(site);
  if (may_do_anything || site.effect() == SiteKind::kTrap || site.op == "unreachable") {
    traps_.push_back(site);
  }
}

void Baseline::adopt_unknown_callees() {
  std::multimap<std::string, const Site*> calls;
  for (const Site& site : earlier_.sites) {
    if (is_call_of_unknown(site) && site.callee != nullptr && !earlier_.has_bare_rows) {
      calls.emplace(canonical_symbol(*site.callee), &site);
    }
  }
  if (calls.empty()) return;
  const auto is_in_such_call = [&](const Chain* chain) {
    for (; chain->caller != nullptr; chain = chain->caller) {
      auto [call, end] = calls.equal_range(canonical_symbol(chain->frame.subprogram->linkage_name));
      for (; call != end; ++call) {
        if (!same_positions(chain->caller, call->second->chain)) continue;
        unknown_callees_.insert(*call->second->callee);
        return true;
      }
    }
    return false;
  };
  for (const Site& site : later_.sites) {
    for (const Chain& chain : possible_chains(later_, site)) {
      if (is_in_such_call(&chain)) adopt(site, chain);
    }
  }
}

void Baseline::adopt(const Site& later, const Chain& chain) {
  const Site adopted{.chain = own_.chain(chain.frame, chain.caller)};
  add_chain(adopted.chain);
  if (later.is_inline_assembly) assembly_.push_back(adopted);
  if (later.kind == SiteKind::kOther) return;
  writes_.push_back(adopted);
  traps_.push_back(adopted);
}

void Baseline::find_work_of_helpers() {
  const bool writes = !effect_instructions(later_, SiteKind::kWrite).empty();
  if (earlier_.stage != Stage::kBytecode) {
    if (writes) work_of_helpers_ = lasting_work_of_helpers(earlier_, later_);
    // Code that is still on a helper's line has lost that frame's callers.
    for (const Chain* row : distinct_chains(later_)) {
      const Chains origins =
          later_.has_bare_rows || row->frame.line == 0 ? Chains() : chains_from(row->frame);
      if (!origins.empty() && std::ranges::all_of(origins, &Chain::caller))
        work_of_helpers_.push_back({.chain = origins.front()});
    }
    return;
  }
  std::unordered_set<const Site*> with_code;
  for (const Site& site : later_.sites) with_code.insert(mapped_operation(site));
  for (const Site& operation : earlier_.sites) {
    const bool left_code = has_operation_map() ? with_code.contains(&operation)
                                               : writes && operation.does_lasting_work;
    if (left_code && operation.is_inlined()) work_of_helpers_.push_back(operation);
  }
}

void Baseline::add_chain(const Chain* chain) {
  for (; chain != nullptr && seen_.insert(chain).second; chain = chain->caller) add_legal(chain);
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

bool Baseline::allows(const Chain& chain) const {
  if (later_.has_bare_rows && chain.caller == nullptr) return !chains_from(chain.frame).empty();
  if (!chains_at(chain).empty()) return true;
  if (earlier_.stage != Stage::kPtx) return false;
  // PTX names a caller by its position alone. Where that has several uses, each is a fair reading.
  for (const Chain* link = &chain; link != nullptr; link = link->caller) {
    const auto is_this_link = [&](const Chain* legal) {
      return link->caller == nullptr ? legal->caller == nullptr
                                     : legal->caller != nullptr &&
                                           same_position(legal->caller->frame, link->caller->frame);
    };
    if (std::ranges::none_of(chains_from(link->frame), is_this_link)) return false;
  }
  return true;
}

Baseline::Chains Baseline::chains_from(const Frame& innermost) const {
  Chains chains = look_up(by_innermost_line_, innermost.line);
  std::erase_if(chains,
                [&](const Chain* legal) { return !same_position(legal->frame, innermost); });
  return chains;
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

const Site* Baseline::origin_of(const Site& effect) const {
  if (earlier_.stage != Stage::kPtx) return mapped_operation(effect);
  // The instruction must agree too, in case the cubin embeds another text.
  const auto found = std::ranges::partition_point(earlier_.sites, [&](const Site& site) {
    return !site.is_in_callee && site.begin < effect.ptx_line;
  });
  const bool is_it = found != earlier_.sites.end() && !found->is_in_callee &&
                     found->begin == effect.ptx_line && found->op == effect.op;
  return is_it ? &*found : nullptr;
}

bool Baseline::is_same_name(const Subprogram* claimed, const Subprogram* truth) const {
  if (claimed == nullptr || truth == nullptr) return false;
  if (claimed == later_.subprogram && truth == earlier_.subprogram &&
      earlier_.stage != Stage::kBytecode)
    return true;
  // PTX does not say which instance of a template a caller is.
  return same_linkage_name(*claimed, *truth) ||
         (earlier_.stage == Stage::kPtx && truth->file == nullptr && claimed->name == truth->name &&
          truth->linkage_name.starts_with("_Z"));
}

const Chain* nearest_chain(const Chain& chain, std::span<const Chain* const> candidates) {
  if (candidates.empty()) return nullptr;
  return std::ranges::min(candidates, {},
                          [&](const Chain* other) { return difference(&chain, other); });
}

}  // namespace plumbline
