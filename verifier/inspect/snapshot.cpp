#include "inspect/snapshot.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "gate/inputs.h"
#include "gate/stages.h"
#include "inspect/frame_namer.h"
#include "manifest/match.h"
#include "model/compare.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

class EntryWriter {
 public:
  EntryWriter(const Function& function, FrameNamer& namer) : function_(function), namer_(namer) {}

  std::vector<ManifestEntry> for_operations() && {
    for (const SiteKind kind : {SiteKind::kStore, SiteKind::kAtomic, SiteKind::kAssert,
                                SiteKind::kPrint, SiteKind::kLoad}) {
      add_operations_of(kind);
    }
    std::vector<Literal> values;
    for (const Site& site : function_.sites) {
      if (site.constant == nullptr || std::ranges::any_of(values, [&](const Literal& value) {
            return site.constant->is(value);
          }))
        continue;
      const Literal value = values.emplace_back(site.constant->shortest_literal());
      add({.op = "constant", .value = value, .exact = true, .may_vanish = true},
          sites_where([&](const Site& other) {
            return other.constant != nullptr && other.constant->is(value);
          }));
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
    ChainPattern pattern;
    for (const Frame* frame : frames_of(&chains.front()))
      pattern.push_back(namer_.pattern_for(*frame));
    return pattern;
  }

  void add(ManifestEntry entry, const std::vector<const Site*>& sites) {
    for (const Site* site : sites) {
      if (!is_located(*site)) {
        entry.exact = false;
      } else {
        add_once(entry.chains, pattern_of(*site));
      }
    }
    if (!entry.chains.empty()) entries_.push_back(std::move(entry));
  }

  /// The chains that no entry has yet.
  void add_rest(ManifestEntry entry) {
    add(std::move(entry), sites_where([&](const Site& site) {
          if (!is_located(site)) return false;
          const ChainPattern pattern = pattern_of(site);
          return std::ranges::none_of(entries_, [&](const ManifestEntry& other) {
            return contains(other.chains, pattern);
          });
        }));
  }

  const Function& function_;
  FrameNamer& namer_;
  std::vector<ManifestEntry> entries_;
};

std::vector<ManifestEntry> entries_for(const Function& function, FrameNamer& namer) {
  const Capabilities can = capabilities(function);
  if (can.operations) return EntryWriter(function, namer).for_operations();
  return can.kinds ? EntryWriter(function, namer).for_kinds()
                   : EntryWriter(function, namer).for_instructions();
}

/// The source name survives a change of signature, if every stage shows it and no other function
/// has it.
std::string manifest_name(const Function& function, std::span<const Artifact* const> artifacts) {
  std::string name = source_name_of(function.symbol);
  for (const Artifact* artifact : artifacts) {
    for (const Function& other : artifact->functions) {
      if (other.is_named(name) != (other.symbol == function.symbol)) return function.symbol;
    }
  }
  return name;
}

/// Weakens the entries that `function` does not keep.
void relax(Snapshot& snapshot, const Artifact& artifact, const Function& function,
           const Function* earlier) {
  LocationPool scratch;
  const std::vector<EntryOutcome> outcomes =
      match_manifest(snapshot.manifest, function, earlier, scratch);
  for (ManifestKernel& kernel : snapshot.manifest.kernels) {
    for (ManifestEntry& entry : kernel.expect) {
      const auto outcome = std::ranges::find(outcomes, &entry, &EntryOutcome::entry);
      if (outcome == outcomes.end() ||
          (!outcome->selects_nothing && outcome->missing.empty() && outcome->unexpected.empty()))
        continue;
      if (!capabilities(function).optimised) {
        fail("{}: another kernel is also called {}, and differs", artifact.path, kernel.name);
      }
      entry.may_vanish = entry.may_vanish || !outcome->missing.empty();
      entry.exact = entry.exact && outcome->unexpected.empty();
      snapshot.remarks.push_back(
          fmt::format("{} differs in each {} of {}, so that entry is relaxed", artifact.path,
                      entry.selection(), kernel.name));
    }
  }
}

}  // namespace

Snapshot take_snapshot(const SnapshotOptions& options) {
  const Inputs inputs = read_inputs(
      {.files = options.files, .source_root = options.source_root, .no_limitations = true});
  const std::vector<const Artifact*> artifacts = inputs.artifact_list();
  const Stages stages(artifacts, options.kernels);
  const std::string root = options.source_root.empty()
                               ? std::filesystem::absolute(options.output).parent_path()
                               : std::filesystem::absolute(options.source_root);
  FrameNamer namer(artifacts, root, SourceFinder(options.source_root));

  Snapshot snapshot;
  std::set<std::string> taken;
  for (const Artifact* artifact : artifacts) {
    for (const Function* function : stages.selected_functions(*artifact)) {
      // Other functions come and go with inlining, so they are recorded only by name.
      if (function->mode == Mode::kNone || (!function->is_kernel && options.kernels.empty()))
        continue;
      LocationPool scratch;
      const std::optional<Function> joined = stages.with_all_callees(*function, scratch);
      const Function& whole = joined ? *joined : *function;
      if (taken.insert(canonical_symbol(function->symbol)).second) {
        std::vector<ManifestEntry> entries =
            entries_for(whole.stage == Stage::kCubin ? *function : whole, namer);
        if (entries.empty()) continue;
        snapshot.manifest.kernels.push_back(
            {manifest_name(*function, artifacts), std::move(entries)});
      }
      relax(snapshot, *artifact, whole, stages.earlier(*artifact, *function));
    }
  }
  if (snapshot.manifest.kernels.empty())
    fail("{}: no kernel has locations to record", join(options.files, ", "));
  snapshot.manifest.sources = namer.sources();
  if (const std::vector<std::string>& unlisted = namer.unlisted_files(); !unlisted.empty()) {
    snapshot.remarks.push_back(
        fmt::format("frames in {}, such as {}, have line numbers; for anchors, give a "
                    "--source-root that holds them",
                    counted(unlisted.size(), "file"), unlisted.front()));
  }
  return snapshot;
}

}  // namespace plumbline
