#include "backends/promises.h"

#include <algorithm>
#include <map>
#include <set>

#include "backends/variable_promises.h"
#include "loops/lower.h"
#include "passes/traits.h"
#include "readers/bytecode/bytecode_reader.h"
#include "support/text.h"
#include "tileir/flow.h"

namespace plumbline::compiler {
namespace {

using tileir::DebugId;
using tileir::Operation;
using tileir::Role;

class Promises {
 public:
  Promises(const Program& program, const Output& output)
      : program_(program),
        backend_(output.backend),
        is_for_cubin_(output.kind == "cubin" || output.kind == "ltoir" ||
                      backend_ == Backend::kCuda) {}

  void add(const tileir::OperationSpec& spec, DebugId location,
           const std::optional<Literal>& value = {}) {
    const InstructionKind kind = kind_of(spec);
    const bool has_names = backend_ == Backend::kTileIr && !is_for_cubin_;
    if (!has_names) add_to({.may_vanish = true}, location);
    if (!has_names && (is_for_cubin_ ? effect_of(kind) : kind) == InstructionKind::kOther) return;
    add_to({.op = std::string(kind == InstructionKind::kOther ? spec.name : to_string(kind)),
            .kind = kind,
            .value = value,
            .exact = is_exact(spec),
            .may_vanish = true},
           location);
  }

  /// The code that begins and ends a lowered kernel.
  void add_definition() { add_to({.may_vanish = true}, program_.kernel().location); }

  /// For a write that no optimiser may remove.
  void add_lasting(const tileir::OperationSpec& spec, DebugId location) {
    const InstructionKind kind = kind_of(spec);
    // In a debug build of C++, an atomic is in a function of CUDA's.
    if (backend_ == Backend::kCuda && kind == InstructionKind::kAtomic) return;
    add_to({.op = std::string(to_string(kind)), .kind = kind}, location);
  }

  std::vector<ManifestEntry> entries(const std::vector<CallSubprogram>& subprograms) && {
    std::vector<ManifestEntry> all;
    for (auto& [key, group] : groups_) {
      const auto vanishing = groups_.find({std::get<0>(key), std::get<1>(key), true});
      const auto lasting = groups_.find({std::get<0>(key), std::get<1>(key), false});
      // Where every write lasts, one entry says both things.
      if (lasting != groups_.end() && lasting->second.locations == vanishing->second.locations) {
        if (!group.entry.may_vanish) continue;
        group.entry.may_vanish = false;
      }
      for (const DebugId location : group.locations)
        group.entry.chains.push_back(pattern_of(location, subprograms));
      if (backend_ == Backend::kCuda) keep_innermost_lines(group.entry.chains);
      all.push_back(std::move(group.entry));
    }
    return all;
  }

 private:
  struct Group {
    ManifestEntry entry;
    std::set<DebugId> locations;
  };

  bool is_exact(const tileir::OperationSpec& spec) const {
    // A value selects constants of any dtype, and the implicit `return` has no chain to list.
    if (spec.name == "constant" || spec.name == "return") return false;
    // libdevice's sine loads from a table.
    if (backend_ != Backend::kTileIr) return spec.role != Role::kLoad;
    return effect_of(kind_of(spec)) != InstructionKind::kWrite || !builds_descriptors_;
  }

  /// All that `#line` can carry.
  static void keep_innermost_lines(std::vector<ChainPattern>& chains) {
    std::set<std::pair<std::optional<std::string>, std::optional<uint32_t>>> lines;
    for (const ChainPattern& chain : chains) lines.emplace(chain.front().file, chain.front().line);
    chains.clear();
    for (const auto& [file, line] : lines) chains.push_back({{.file = file, .line = line}});
  }

  void add_to(const ManifestEntry& entry, DebugId location) {
    Group& group =
        groups_[{entry.kind == InstructionKind::kOther, entry.selection(), entry.may_vanish}];
    group.entry = entry;
    group.locations.insert(location);
  }

  ChainPattern pattern_of(DebugId location, const std::vector<CallSubprogram>& subprograms) const {
    ChainPattern pattern;
    for (const CallFrame& frame : chain_of(program_.locations, location)) {
      const CallSubprogram& function = subprograms[frame.call];
      pattern.push_back({.subprogram = function.name,
                         .linkage_name = function.linkage_name,
                         .file = function.path,
                         .line = frame.position.line,
                         .column = frame.position.column,
                         .definition_line = function.definition.line});
    }
    return pattern;
  }

  const Program& program_;
  Backend backend_;
  /// Only writes and traps are told apart in what will be checked.
  bool is_for_cubin_;
  bool builds_descriptors_ = !tileir::computed_views(program_.kernel()).empty();
  /// Memory operations and other effects come first.
  std::map<std::tuple<bool, std::string, bool>, Group> groups_;
};

/// Drops the directories that all paths share, so that the manifest suits any checkout.
std::vector<CallSubprogram> with_short_paths(std::vector<CallSubprogram> subprograms) {
  std::string shared = subprograms.front().path;
  for (const CallSubprogram& each : subprograms) {
    shared.erase(std::ranges::mismatch(shared, each.path).in1, shared.end());
  }
  const size_t length = shared.rfind('/') + 1;
  for (CallSubprogram& each : subprograms) each.path.erase(0, length);
  return subprograms;
}

void add_lasting_writes(const Program& program, Promises& promises) {
  bool may_have_stopped = false;
  const auto look = [&](const Operation& one) { may_have_stopped |= tileir::may_stop(one); };
  for (const Operation& operation : program.kernel().body.operations) {
    look(operation);
    for (const tileir::Region& region : operation.regions) tileir::walk(region.front(), look);
    if (may_have_stopped) break;
    const std::optional<DebugId> location = program.locations.promised(operation);
    const bool writes =
        operation.spec->role == Role::kStore || operation.spec->role == Role::kAtomic;
    if (location && writes) promises.add_lasting(*operation.spec, *location);
  }
}

void promise_signature(const Program& program, ManifestKernel& kernel) {
  kernel.returns = "void";
  std::vector<ManifestParameter>& parameters = kernel.parameters.emplace();
  for (const auto& [name, type, is_artificial] : program.parameters)
    parameters.push_back({name, type->pointee != nullptr ? fmt::format("{}*", type->pointee->name)
                                                         : std::string(type->name)});
}

}  // namespace

Manifest promises_of(const Program& program, const std::vector<CallSubprogram>& subprograms,
                     const Output& output) {
  const tileir::Function& kernel = program.kernel();
  Promises promises(program, output);
  const bool is_lowered = output.backend != Backend::kTileIr;
  tileir::walk(kernel.body, [&](const Operation& operation) {
    const std::optional<DebugId> location = program.locations.promised(operation);
    // A branch or loop that has no result is not on record, so its kind could not be listed whole.
    if (!location || is_control_flow(operation)) return;
    if (is_lowered && !loops::leaves_code(program.module, kernel, operation)) return;
    const std::optional<Constant> value =
        operation.spec->name == "constant"
            ? tileir::uniform_value(program.module, kernel, operation)
            : std::nullopt;
    promises.add(*operation.spec, *location,
                 value ? std::optional(value->shortest_literal()) : std::nullopt);
  });
  if (is_lowered) promises.add_definition();
  // No pass removes these.
  for (const auto& [spec, location] : program.locations.statements) {
    if (kind_of(*spec) != InstructionKind::kOther || spec->name == "return" ||
        marker_of(*spec) == Marker::kStatement)
      promises.add(*spec, location);
  }
  add_lasting_writes(program, promises);

  const std::vector<CallSubprogram> relative = with_short_paths(subprograms);
  Manifest manifest{
      .kernels = {{relative.front().linkage_name, std::move(promises).entries(relative)}}};
  for (const CallSubprogram& each : relative) add_once(manifest.sources, each.path);
  // Atomics and mathematics are inlined from CUDA's headers.
  manifest.fold_frames = output.backend == Backend::kCuda;
  manifest.merges_as_error = output.kind == "nvvm" && output.mode != Mode::kNone;
  if (output.describes_variables()) {
    promise_signature(program, manifest.kernels.front());
    // The link optimises LTO IR, whatever its mode.
    if (output.kind != "ltoir")
      manifest.kernels.front().variables = promised_variables(program, relative);
  }
  return manifest;
}

}  // namespace plumbline::compiler
