#include "inspect/snapshot.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "gate/examination.h"
#include "gate/stages.h"
#include "inspect/snapshot_entries.h"
#include "inspect/snapshot_keeping.h"
#include "inspect/snapshot_pins.h"
#include "manifest/builds.h"
#include "manifest/match.h"
#include "model/compare.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// The symbols that each name means.
using Meanings = std::map<std::string_view, std::set<std::string_view>>;

Meanings meanings_in(std::span<const Artifact* const> artifacts) {
  Meanings meanings;
  for (const Artifact* artifact : artifacts) {
    for (const Function& function : artifact->functions) {
      for (const std::string_view name : function.names()) meanings[name].insert(function.symbol);
    }
  }
  return meanings;
}

/// The source name survives a change of signature, if every stage shows it and no other function
/// has it.
std::string manifest_name(const Function& function, const Meanings& meanings,
                          const Stages& stages) {
  const std::string name = source_name_of(function.symbol);
  const auto meant = meanings.find(name);
  const auto shows_it = [&](const Stages::Definition& same) {
    return same.function->symbol != function.symbol || same.function->is_named(name);
  };
  const bool is_fit = meant != meanings.end() && meant->second.size() == 1 &&
                      function.is_named(name) &&
                      std::ranges::all_of(stages.definitions(function.symbol), shows_it);
  return is_fit ? name : function.symbol;
}

/// Weakens the entries of `kernel` that `function` does not keep.
void relax(Snapshot& snapshot, ManifestKernel& kernel, const Artifact& artifact,
           const Function& function, const Function* earlier) {
  LocationPool scratch;
  const std::array<const ManifestKernel*, 1> kernels = {&kernel};
  auto entry = kernel.expect.begin();
  for (const EntryOutcome& outcome :
       match_manifest(snapshot.manifest, kernels, function, earlier, scratch)) {
    ManifestEntry& relaxed = *entry++;
    if (!outcome.selects_nothing && outcome.missing.empty() && outcome.unexpected.empty()) continue;
    if (!capabilities(function).optimised) {
      fail("{}: another kernel is also called {}, and differs", artifact.path, kernel.name);
    }
    relaxed.may_vanish = relaxed.may_vanish || !outcome.missing.empty();
    relaxed.exact = relaxed.exact && outcome.unexpected.empty();
    snapshot.remarks.push_back(fmt::format("{} differs in each {} of {}, so that entry is relaxed",
                                           artifact.path, relaxed.selection(), kernel.name));
  }
}

void add_build(ManifestKernel& kernel, const ArtifactContext& context, const Function& function,
               SourceFinder& sources) {
  if (!capabilities(function).optimised) return;
  const Examination examination(context, function, {}, ManifestIndex(nullptr), sources);
  // Without the stage before, nothing shows that an effect is right.
  if (examination.subject().legal_chains == nullptr) return;
  std::set<const Instruction*> at_fault;
  for (const Ruling& ruling : examination.rulings())
    at_fault.insert(ruling.finding.instructions.begin(), ruling.finding.instructions.end());
  SeenBuild build = seen_build(context.artifact, function, at_fault);
  const auto same = std::ranges::find(kernel.builds, build.code, &SeenBuild::code);
  if (same == kernel.builds.end()) return kernel.builds.push_back(std::move(build));
  for (const uint32_t effect : build.faulty_effects) add_once(same->faulty_effects, effect);
}

/// For a second definition in bytecode.
void unpin_if_different(ManifestKernel& kernel, const Function& function, FrameNamer& namer) {
  if (!capabilities(function).operations) return;
  if (operations_for(function, namer) != kernel.operations) kernel.operations.clear();
  if (kernel.operations.empty() || digest_of_code(function) != kernel.flow) kernel.flow.clear();
}

/// The pins of device functions too, which the entries see only through their callers.
std::vector<PinnedCode> pins_of(const Stages& stages, FrameNamer& namer) {
  std::vector<PinnedCode> pins;
  std::multimap<std::string, size_t> by_digest;
  for (const Artifact* artifact : stages.artifacts()) {
    for (const Function* function : stages.selected_functions(*artifact)) {
      if (capabilities(*function).operations || function->debug.mode == Mode::kNone ||
          function->instructions.empty())
        continue;
      PinnedCode pin = pin_of(*artifact, *function, namer);
      const auto [first, end] = by_digest.equal_range(pin.function + pin.digest);
      const auto is_same = [&](const auto& known) { return pins[known.second] == pin; };
      if (pin.function.empty() || std::any_of(first, end, is_same)) continue;
      by_digest.emplace(pin.function + pin.digest, pins.size());
      pins.push_back(std::move(pin));
    }
  }
  return pins;
}

void record_variables_of(const Stages& stages, FrameNamer& namer, Manifest& manifest) {
  const LineNamer name_line = [&](const SourcePath& file, uint32_t line) {
    return namer.anchor_for_row({.file = &file, .line = line});
  };
  for (const Artifact* artifact : stages.artifacts()) {
    PatternMaker types(manifest.types);
    RecordedBuild build;
    for (const Function* function : stages.selected_functions(*artifact)) {
      const std::vector<const Variable*> variables =
          variables_to_judge(*function, build.functions.empty());
      if (variables.empty() || function->symbol.empty()) continue;
      build.build = build_of(*artifact, *function);
      build.functions.push_back(record_variables(*function, variables, types, name_line));
    }
    if (!build.functions.empty()) manifest.recorded_variables.push_back(std::move(build));
  }
}

void remark_on(const std::vector<std::string>& unlisted, Snapshot& snapshot) {
  if (unlisted.empty()) return;
  snapshot.remarks.push_back(
      fmt::format("frames in {}, such as {}, have line numbers; for anchors, give a "
                  "--source-root that holds them",
                  counted(unlisted.size(), "file"), unlisted.front()));
}

/// Nothing where the output is new, or holds something else.
std::optional<Manifest> manifest_to_replace(const SnapshotOptions& options) {
  if (is_standard_output(options.output) || !has_content_to_lose(options.output))
    return std::nullopt;
  try {
    return read_outdated_manifest(options.output, options.source_root);
  } catch (const Error& error) {
    const bool is_manifest =
        MappedFile(options.output, kBinaryFileLimit).bytes().find("\"kernels\"") !=
        std::string_view::npos;
    if (options.accepts_loss || !is_manifest) return std::nullopt;
    fail("{}; mend it, or replace it whole with --accept-loss", error.what());
  }
}

void update(Manifest old, Snapshot& snapshot) {
  const Manifest recorded = snapshot.manifest;
  for (const std::string& anchor : take_hand_written(old, snapshot.manifest))
    snapshot.remarks.push_back(
        fmt::format("the hand-written anchor \"{}\" is kept, but no longer resolves", anchor));
  snapshot.changes = compare_snapshots(old, recorded);
}

Snapshot record(const SnapshotOptions& options) {
  const Inputs inputs = read_inputs(
      {.files = options.files, .source_root = options.source_root, .no_limitations = true});
  const std::vector<const Artifact*> artifacts = inputs.artifact_list();
  const Stages stages(artifacts, options.kernels);
  const std::string root = options.source_root.empty()
                               ? std::filesystem::absolute(options.output).parent_path()
                               : std::filesystem::absolute(options.source_root);
  FrameNamer namer(artifacts, root, options.source_root);

  const Meanings meanings = meanings_in(artifacts);
  SourceFinder sources(options.source_root);
  Snapshot snapshot;
  std::vector<ManifestKernel>& kernels = snapshot.manifest.kernels;
  std::map<std::string, size_t> places;
  for (const Artifact* artifact : artifacts) {
    for (const Function* function : stages.selected_functions(*artifact)) {
      // Other functions come and go with inlining, so they are recorded only by name.
      if (function->debug.mode == Mode::kNone || (!function->is_kernel && options.kernels.empty()))
        continue;
      LocationPool scratch;
      const std::optional<Function> joined = stages.with_all_callees(*function, scratch);
      const Function& whole = joined ? *joined : *function;
      const auto [place, is_new] =
          places.try_emplace(canonical_symbol(function->symbol), kernels.size());
      if (is_new) {
        kernels.push_back(
            {.name = manifest_name(*function, meanings, stages),
             .expect = entries_for(capabilities(whole).addresses ? *function : whole, namer),
             .operations = operations_for(*function, namer),
             .flow = capabilities(*function).operations ? digest_of_code(*function) : ""});
      } else {
        unpin_if_different(kernels[place->second], *function, namer);
        add_build(kernels[place->second], {*artifact, stages}, *function, sources);
      }
      relax(snapshot, kernels[place->second], *artifact, whole,
            stages.earlier(*artifact, *function));
    }
  }
  std::erase_if(kernels, [](const ManifestKernel& kernel) { return kernel.expect.empty(); });
  if (kernels.empty()) fail("{}: no kernel has locations to record", join(options.files, ", "));
  snapshot.manifest.code = pins_of(stages, namer);
  record_variables_of(stages, namer, snapshot.manifest);
  snapshot.manifest.sources = namer.sources();
  remark_on(namer.unlisted_files(), snapshot);
  return snapshot;
}

}  // namespace

Snapshot take_snapshot(const SnapshotOptions& options) {
  Snapshot snapshot = record(options);
  mark_as_recorded(snapshot.manifest);
  if (std::optional<Manifest> old = manifest_to_replace(options)) update(std::move(*old), snapshot);
  return snapshot;
}

}  // namespace plumbline
