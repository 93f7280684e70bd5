#include "rules/baseline.h"

#include <algorithm>

#include "model/callees.h"
#include "model/compare.h"
#include "readers/cubin/operation_map.h"

namespace plumbline {
namespace {

/// With the end of the linkage name, where the counter of a call is.
size_t hash_with_name(const Chain* chain, const Subprogram* subprogram) {
  constexpr size_t kEnd = 32;
  const std::string_view name =
      subprogram != nullptr ? std::string_view(subprogram->linkage_name) : "";
  return hash_of_lines(chain) ^
         std::hash<std::string_view>()(name.substr(name.size() - std::min(name.size(), kEnd)));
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

bool is_call_of_unknown(const Site& site) {
  return site.kind == SiteKind::kCall && !site.has_known_callee;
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

void Baseline::add_chain(const Chain* chain) {
  for (; chain != nullptr && seen_.insert(chain).second; chain = chain->caller) add_legal(chain);
}

void Baseline::add_legal(const Chain* chain) {
  by_lines_[hash_of_lines(chain)].push_back(chain);
  if (later_.has_bare_rows) by_callers_lines_[hash_of_lines(chain->caller)].push_back(chain);
  by_innermost_line_[chain->frame.line].push_back(chain);
  by_name_[hash_with_name(later_.has_bare_rows ? chain->caller : chain, chain->frame.subprogram)]
      .push_back(chain);
  legal_.push_back(chain);
  legal_sites_.push_back({.chain = chain});
  const Frame& frame = chain->frame;
  files_.insert(frame.file->normal);
  if (frame.scope_file != nullptr) files_.insert(frame.scope_file->normal);
  definitions_.emplace(frame.subprogram->linkage_name, frame.subprogram);
}

template <typename Test>
Baseline::Chains Baseline::look_up(const Index& index, size_t key, const Test& test, size_t most) {
  Chains chains;
  if (const auto found = index.find(key); found != index.end()) {
    for (const Chain* legal : found->second) {
      if (test(legal)) chains.push_back(legal);
      if (chains.size() == most) break;
    }
  }
  return chains;
}

Baseline::Chains Baseline::chains_at(const Chain& positions, size_t most) const {
  const auto fits = [&](const Chain* legal) { return same_positions(legal, &positions); };
  return look_up(by_lines_, hash_of_lines(&positions), fits, most);
}

Baseline::Chains Baseline::chains_called_from(const Chain& call_path, size_t most) const {
  const auto fits = [&](const Chain* legal) { return same_positions(legal->caller, &call_path); };
  return look_up(by_callers_lines_, hash_of_lines(&call_path), fits, most);
}

Baseline::Chains Baseline::chains_from(const Frame& innermost, size_t most) const {
  const auto fits = [&](const Chain* legal) { return same_position(legal->frame, innermost); };
  return look_up(by_innermost_line_, innermost.line, fits, most);
}

Baseline::Chains Baseline::namesakes_of(const Chain& claimed) const {
  const auto compared = [&](const Chain* chain) {
    return later_.has_bare_rows ? chain->caller : chain;
  };
  const auto fits = [&](const Chain* legal) {
    return same_positions(compared(legal), compared(&claimed));
  };
  return look_up(by_name_, hash_with_name(compared(&claimed), claimed.frame.subprogram), fits,
                 kAll);
}

bool Baseline::allows(const Chain& chain) const {
  if (later_.has_bare_rows && chain.caller == nullptr) return !chains_from(chain.frame, 1).empty();
  if (!chains_at(chain, 1).empty()) return true;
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

}  // namespace plumbline
