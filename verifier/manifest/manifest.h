#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"

/// What a compiler promises about its output. docs/manifests.md describes the file.
namespace plumbline {

constexpr uint32_t kManifestSchemaVersion = 1;

/// Only the fields that are there are compared.
struct FramePattern {
  /// `"..."`: any run of frames, or none.
  bool is_gap = false;
  /// The `"function: text"` that the other fields were resolved from, if any.
  std::string anchor;
  /// Where that text starts in its line.
  uint32_t anchor_offset = 0;
  /// The anchor gives only the file and the line, which is so many after its own.
  std::optional<uint32_t> lines_after;
  /// Set where the anchor's code was reformatted: any line up to this one, and any column, will do.
  std::optional<uint32_t> last_line;
  std::optional<std::string> subprogram;
  std::optional<std::string> linkage_name;
  /// A normal path, matched by its trailing components.
  std::optional<std::string> file;
  std::optional<uint32_t> line;
  std::optional<uint32_t> column;
  std::optional<uint32_t> definition_line;

  /// Just its file and its lines.
  FramePattern position() const { return {.last_line = last_line, .file = file, .line = line}; }
  bool allows_line(uint32_t number) const {
    return !line || (number >= *line && number <= last_line.value_or(*line));
  }
  /// The frame's anchor no longer resolves. Only an update reads such a manifest.
  bool is_lost() const { return !anchor.empty() && !line; }

  auto operator<=>(const FramePattern&) const = default;
};

/// Every field that the frame has.
FramePattern fields_of(const Frame& frame);

/// Innermost first.
using ChainPattern = std::vector<FramePattern>;

bool is_reformatted(const ChainPattern& chain);

struct ManifestEntry {
  /// Where it stands in the file: `kernels[0].expect[2]`.
  std::string place;
  /// An operation's name or a kind. Empty selects every instruction.
  std::string op;
  /// The kind that `op` is or belongs to.
  InstructionKind kind = InstructionKind::kOther;
  std::optional<Literal> value;
  bool exact = false;
  bool may_vanish = false;
  std::vector<ChainPattern> chains;
  /// A person's note.
  std::string reason;

  /// "store", "constant 128" or just "operation".
  std::string selection() const;
};

struct ManifestParameter {
  std::string name;
  /// Empty if any will do.
  std::string type;
};

/// Only what is there is compared.
struct ManifestVariable {
  enum class Scope : uint8_t { kFunction, kBlock, kGlobal };

  std::string place;
  /// A shell pattern, if it is to be absent.
  std::string name;
  /// The inlined function that declares it. Empty for the function's own, and for a global.
  std::string function;
  bool is_absent = false;
  /// 0 for a local.
  std::optional<uint32_t> argument;
  /// A pattern.
  const DebugType* type = nullptr;
  std::optional<Scope> scope;
  std::optional<AddressClass> address_class;
  std::optional<Storage::Kind> storage;
  std::optional<FramePattern> declared;
  std::vector<FramePattern> available_at;
  std::vector<FramePattern> out_of_scope_at;
  /// A snapshot's: the place of each location, and the instructions that those and the scope cover.
  std::string locations;
  std::string ranges;
  /// The JSON that a person wrote, to be written again as it is.
  std::string text;
};

/// The variables that a snapshot saw in a function.
struct RecordedFunction {
  /// The function's stable name.
  std::string function;
  /// As in PinnedCode. `ranges` bind while this is the same, and the next too.
  std::string digest;
  /// A digest of the registers of each instruction. `locations` bind while it is the same.
  std::string registers;
  std::vector<ManifestVariable> variables;
  std::string place;
};

/// The records of one artifact.
struct RecordedBuild {
  /// As in PinnedCode.
  std::string build;
  std::vector<RecordedFunction> functions;
};

/// Operations of bytecode that follow each other with one chain.
struct OperationRun {
  std::vector<std::string> ops;
  /// Empty for the unknown location.
  ChainPattern chain;
  /// The column of each frame, less its anchor's offset, so that indenting changes none. Empty for
  /// any.
  std::vector<int64_t> columns;
  /// Whether a frame is in another file than its scope.
  bool leaves_scope_file = false;

  bool operator==(const OperationRun&) const = default;
};

/// Stands first in a kernel's runs, for its own location.
constexpr std::string_view kEntryOperation = "entry";

/// PTX or a cubin that a snapshot has seen.
struct SeenBuild {
  /// The stage, the architecture, the mode, and a digest of the code.
  std::string code;
  /// The effects that had a finding even then, by their places among the function's.
  std::vector<uint32_t> faulty_effects;
};

struct ManifestKernel {
  std::string name;
  std::vector<ManifestEntry> expect;
  std::vector<ManifestEntry> forbid;
  /// Each has a line, and at most a file besides.
  std::vector<FramePattern> order;
  std::optional<std::string> returns;
  std::optional<std::vector<ManifestParameter>> parameters;
  std::vector<ManifestVariable> variables;
  /// Empty where there is no such promise.
  std::string order_place;
  std::string signature_place;
  /// Every operation in order. It binds only while the kernel has just these.
  std::vector<OperationRun> operations;
  std::string operations_place;
  /// A digest of which operation uses which. May be empty.
  std::string flow;
  std::vector<SeenBuild> builds;
  /// A mark for each entry that a snapshot wrote, to tell those from a person's.
  std::vector<std::string> recorded;
};

struct PinnedLocation {
  ChainPattern chain;
  /// The column of each frame that has one, less its anchor's offset. Empty if none has.
  std::vector<std::optional<int64_t>> columns;

  auto operator<=>(const PinnedLocation&) const = default;
};

/// Every location of a function of LLVM IR, PTX or a cubin. It binds while the code is the same.
struct PinnedCode {
  /// Instructions that follow each other with one location.
  struct Run {
    /// An index into `locations`. Nothing for the unknown one.
    std::optional<uint32_t> location;
    uint32_t count = 1;

    bool operator==(const Run&) const = default;
  };

  struct Call {
    /// The location's first frame is the callee's definition.
    uint32_t location = 0;
    /// Numbers of instructions, from 0.
    Range instructions;

    bool operator==(const Call&) const = default;
  };

  /// The function's name as the source spells it.
  std::string function;
  /// The stage, the architecture and the mode.
  std::string build;
  /// A digest of the opcodes and the flow.
  std::string digest;
  std::vector<PinnedLocation> locations;
  std::vector<Run> rows;
  std::vector<Call> calls;
  std::string place;

  bool operator==(const PinnedCode&) const = default;
};

/// A fault that a team knows of. What is not given fits any finding.
struct ExpectedFinding {
  std::string place;
  std::string rule;
  std::string reason;
  std::string kernel;
  std::optional<Stage> stage;
  ChainPattern chain;
};

constexpr std::string_view kMergePlace = "debug_version_merge";
constexpr std::string_view kFilesPlace = "files";

struct Manifest {
  std::string path;
  /// The directory that `sources` are relative to.
  std::string root;
  std::vector<std::string> sources;
  std::vector<ManifestKernel> kernels;
  std::optional<Mode> mode;
  bool merges_as_error = false;
  /// Shell patterns for the files that may appear besides `sources`.
  std::optional<std::vector<std::string>> files;
  /// Frames outside `sources` count as their caller.
  bool fold_frames = false;
  std::vector<ExpectedFinding> expected_findings;
  std::vector<PinnedCode> code;
  std::vector<RecordedBuild> recorded_variables;
  /// Owns every pattern of a type.
  TypeTable types;
  /// `types` as a person wrote it. Empty if there is none.
  std::string types_text;
  /// `$schema`, for an editor.
  std::string schema;
  /// The anchors whose code is now spaced or wrapped otherwise.
  std::set<std::string> reformatted;

  /// Both take a normal path.
  bool has_source(std::string_view file) const;
  bool allows_file(const std::string& file) const;
};

/// Reads a manifest and resolves its anchors. `source_root` may be empty. Errors name the file and
/// the place in it.
Manifest read_manifest(const std::string& path, const std::string& source_root);

/// As read_manifest, but an anchor that does not resolve is kept as lost, and a source may be gone.
Manifest read_outdated_manifest(const std::string& path, const std::string& source_root);

/// As JSON with one chain a line, to be read in a diff.
std::string write_manifest(const Manifest& manifest);

}  // namespace plumbline
