#include "inspect/snapshot_entries.h"

#include <algorithm>
#include <set>

#include "manifest/operations.h"
#include "model/constant_index.h"

namespace plumbline {
namespace {

ChainPattern whole_pattern(const Chain* chain, FrameNamer& namer) {
  ChainPattern pattern;
  for (const Frame* frame : frames_of(chain)) pattern.push_back(namer.pattern_for(*frame));
  return pattern;
}

class EntryWriter {
 public:
  EntryWriter(const Function& function, FrameNamer& namer) : function_(function), namer_(namer) {}

  std::vector<ManifestEntry> for_operations() && {
    for (const SiteKind kind : {SiteKind::kStore, SiteKind::kAtomic, SiteKind::kAssert,
                                SiteKind::kPrint, SiteKind::kLoad}) {
      add_operations_of(kind);
    }
    const ConstantIndex constants(function_.sites);
    std::set<const Site*> recorded;
    for (const Site& site : function_.sites) {
      if (site.constant == nullptr || recorded.contains(&site)) continue;
      const Literal value = site.constant->shortest_literal();
      const std::vector<const Site*> sites = constants.sites_of(value);
      recorded.insert(sites.begin(), sites.end());
      add({.op = "constant", .value = value, .exact = true, .may_vanish = true}, sites);
    }
    add_rest({.may_vanish = true});
    return std::move(entries_);
  }

  /// For LLVM IR and PTX.
  std::vector<ManifestEntry> for_kinds() && {
    for (const SiteKind kind : {SiteKind::kStore, SiteKind::kAtomic, SiteKind::kAssert,
                                SiteKind::kPrint, SiteKind::kLoad}) {
      add({.op = std::string(to_string(kind)),
           .kind = kind,
           .exact = true,
           .may_vanish = kind == SiteKind::kLoad},
          sites_where(
              [&](const Site& site) { return site.kind == kind && !site.has_chain_of_call; }));
    }
    add_rest({.may_vanish = true});
    return std::move(entries_);
  }

  std::vector<ManifestEntry> for_instructions() && {
    add({.op = "store", .kind = SiteKind::kStore, .exact = true},
        effect_instructions(function_, SiteKind::kWrite));
    add({.op = "assert", .kind = SiteKind::kAssert, .exact = true},
        effect_instructions(function_, SiteKind::kTrap));
    add_rest({});
    return std::move(entries_);
  }

 private:
  template <typename Wanted>
  std::vector<const Site*> sites_where(const Wanted& wanted) const {
    std::vector<const Site*> sites;
    for (const Site& site : function_.sites) {
      if (wanted(site)) sites.push_back(&site);
    }
    return sites;
  }

  void add_operations_of(SiteKind kind) {
    const std::vector<const Site*> all =
        sites_where([&](const Site& site) { return site.kind == kind; });
    // A print writes only if its producer takes a lock, and a true assert leaves no trap.
    const bool must_write = kind == SiteKind::kStore || kind == SiteKind::kAtomic;
    const std::vector<const Site*> lasting = sites_where(
        [&](const Site& site) { return must_write && site.kind == kind && site.always_runs; });
    const std::string op(to_string(kind));
    add({.op = op, .kind = kind, .exact = true, .may_vanish = lasting != all}, all);
    if (lasting != all) add({.op = op, .kind = kind}, lasting);
  }

  bool is_located(const Site& site) const {
    return function_.stage == Stage::kBytecode ? site.chain != nullptr : site.has_line();
  }

  ChainPattern pattern_of(const Site& site) {
    const std::vector<Chain> chains = likely_chains(function_, site);
    // Where calls overlap, any one call path might be invented.
    if (chains.size() != 1) return {namer_.pattern_for(site.chain->frame), {.is_gap = true}};
    return whole_pattern(&chains.front(), namer_);
  }

  void add(ManifestEntry entry, const std::vector<const Site*>& sites) {
    std::set<ChainPattern> own;
    for (const Site* site : sites) {
      if (!is_located(*site)) {
        entry.exact = false;
      } else if (const auto [pattern, is_new] = own.insert(pattern_of(*site)); is_new) {
        entry.chains.push_back(*pattern);
      }
    }
    recorded_.merge(own);
    if (!entry.chains.empty()) entries_.push_back(std::move(entry));
  }

  /// The chains that no entry has yet.
  void add_rest(ManifestEntry entry) {
    add(std::move(entry), sites_where([&](const Site& site) {
          return is_located(site) && !recorded_.contains(pattern_of(site));
        }));
  }

  const Function& function_;
  FrameNamer& namer_;
  std::vector<ManifestEntry> entries_;
  std::set<ChainPattern> recorded_;
};

}  // namespace

std::vector<ManifestEntry> entries_for(const Function& function, FrameNamer& namer) {
  const Capabilities can = capabilities(function);
  if (can.operations) return EntryWriter(function, namer).for_operations();
  return can.kinds ? EntryWriter(function, namer).for_kinds()
                   : EntryWriter(function, namer).for_instructions();
}

std::vector<OperationRun> operations_for(const Function& function, FrameNamer& namer) {
  std::vector<OperationRun> runs;
  if (function.stage != Stage::kBytecode) return runs;
  for (const PinnedOperation& operation : pinned_operations(function)) {
    OperationRun run{.chain = whole_pattern(operation.chain, namer),
                     .leaves_scope_file = leaves_scope_file(operation.chain)};
    run.columns = columns_of(operation.chain, run.chain);
    if (runs.empty() || runs.back().chain != run.chain || runs.back().columns != run.columns ||
        runs.back().leaves_scope_file != run.leaves_scope_file)
      runs.push_back(std::move(run));
    runs.back().ops.emplace_back(operation.op);
  }
  return runs;
}

}  // namespace plumbline
