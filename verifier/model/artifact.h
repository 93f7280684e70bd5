#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/chain.h"
#include "model/constant.h"
#include "support/interval_index.h"

/// What every reader produces and every rule judges.
namespace plumbline {

/// In the order of compilation.
enum class Stage : uint8_t { kBytecode, kLlvmIr, kPtx, kCubin };

enum class Mode : uint8_t { kNone, kLine, kFull };

enum class SiteKind : uint8_t {
  kOther,
  kLoad,
  kStore,
  kAtomic,
  kAssert,
  kPrint,
  kCall,
  /// An instruction that writes global memory: part of a store, an atomic or a print.
  kWrite,
  /// An instruction that traps: part of an assert.
  kTrap,
};

std::string_view to_string(Stage stage);
/// For a sentence: "LLVM IR", where to_string gives "llvm-ir".
std::string_view noun_of(Stage stage);
std::string_view to_string(Mode mode);
std::string_view to_string(SiteKind kind);
std::optional<Stage> parse_stage(std::string_view name);
std::optional<Mode> parse_mode(std::string_view name);
/// A kind of operation; not `write` or `trap`.
std::optional<SiteKind> parse_operation_kind(std::string_view name);

/// The kind of instruction that an operation causes: kWrite, kTrap or kOther.
SiteKind effect_of(SiteKind operation);

constexpr uint64_t kInstructionSize = 16;

/// One operation or instruction of a text, or a range of a cubin's instructions that agree in all
/// else here.
struct Site {
  const Chain* chain = nullptr;
  SiteKind kind = SiteKind::kOther;
  /// The chain's last frame is inlined into a caller that is not known, and so has no frame.
  bool has_unknown_caller = false;

  // Of an operation.
  /// In a cubin, the PTX instruction on `ptx_line`.
  std::string_view op;
  const Constant* constant = nullptr;
  /// The symbol that a call names. Null if it is indirect.
  const std::string* callee = nullptr;
  bool is_terminator = false;
  /// No branch, loop, early return or assert can keep it from running.
  bool always_runs = false;
  /// In bytecode. A loop counts as inside itself.
  bool is_in_loop = false;
  /// Work that must leave instructions: outside any `if`, not cheap, and needed by an effect.
  bool does_lasting_work = false;
  /// Float arithmetic of LLVM IR or PTX. One such operation may fuse with its caller's.
  bool is_arithmetic = false;
  /// A view of a tensor that is not known at launch. The kernel may have to write its TMA
  /// descriptor to global memory.
  bool builds_descriptor = false;
  /// A call site is the callee of another, where most producers nest in the caller.
  bool nests_in_callee = false;
  /// An access through a pointer that may or may not lead to global memory.
  bool is_generic = false;
  bool is_inline_assembly = false;
  /// In LLVM IR, how many lines its text has.
  uint16_t assembly_lines = 0;
  /// Set by with_callees: on a call whose callee it knows, and on the sites that it adds.
  bool has_known_callee = false;
  bool is_in_callee = false;
  /// Of those, one that had no location, and so has its call's.
  bool has_chain_of_call = false;

  // Of instructions.
  /// False if the range continues the row of the one before.
  bool starts_row = false;
  /// The kind of the instruction on `ptx_line`.
  SiteKind ptx_kind = SiteKind::kOther;
  /// The line of the PTX that a cubin embeds. Kept only for an effect, or where that has a kind.
  uint32_t ptx_line = 0;
  /// An index into Function::mapped_operations.
  std::optional<uint32_t> mapped_operation;
  /// Offsets in Function::section. In a text, the instruction's line and the next.
  uint64_t begin = 0;
  uint64_t end = 0;

  /// The kind of instruction that this operation may cause.
  SiteKind effect() const { return builds_descriptor ? SiteKind::kWrite : effect_of(kind); }
  bool is_inlined() const { return chain != nullptr && chain->caller != nullptr; }
  /// Line 0 is how an optimiser says that the code belongs to no one line.
  bool has_line() const { return chain != nullptr && chain->frame.line != 0; }
  size_t instruction_count() const { return (end - begin) / kInstructionSize; }
  /// Whether ptxas wrote a row for just this code. If not, some of it may have inherited the row.
  bool has_own_row() const { return starts_row && (mapped_operation || instruction_count() == 1); }
};

/// An inlined call in full-mode PTX or a full-mode cubin. Its range is the hull of the call's
/// instructions, so it may cover other code too.
struct InlinedScope {
  const Subprogram* callee = nullptr;
  /// The call's position, then its callers'.
  const Chain* call_path = nullptr;
  uint64_t begin = 0;
  uint64_t end = 0;
};

/// How a bytecode function's own location is written.
enum class LocationForm : uint8_t { kUnknown, kInSubprogram, kInLexicalBlock, kCallSite };

struct Variable {
  /// Empty for a parameter without one.
  std::string name;
  /// Of a parameter, without typedefs and qualifiers.
  std::string type;
  /// A parameter's place, from 1; 0 for a local.
  uint32_t argument = 0;
  /// The same number for the variables of one scope.
  uint64_t scope = 0;
  /// The function whose source declares it.
  const Subprogram* owner = nullptr;
};

/// What the debug information declares. Types are named as in Variable.
struct Signature {
  /// Empty for void.
  std::string return_type;
  std::vector<std::string> parameter_types;
};

struct Function {
  std::string symbol;
  bool is_kernel = false;
  /// Its artifact's.
  Stage stage = Stage::kBytecode;
  /// A routine that an assembler appends to a kernel is kNone, though it inherits the last row.
  Mode mode = Mode::kNone;
  /// Rows and inlined scopes are apart, as in full-mode PTX and cubins. Otherwise each site has its
  /// whole chain.
  bool has_bare_rows = false;
  const Subprogram* subprogram = nullptr;
  std::vector<Site> sites;

  std::optional<Signature> signature;
  std::vector<Variable> variables;

  // In LLVM IR: the code's own signature.
  bool returns_value = false;
  size_t argument_count = 0;

  /// In bytecode, the function's own. In PTX, its first, which ptxas gives to the prologue.
  const Chain* location = nullptr;
  LocationForm location_form = LocationForm::kUnknown;
  /// The line where the body opens, if the producer sets it apart from the definition's.
  uint32_t scope_line = 0;

  // In a cubin.
  std::string section;
  uint64_t begin = 0;
  uint64_t end = 0;
  /// Callers before their callees. PTX has them too.
  std::vector<InlinedScope> scopes;
  /// Of their ranges.
  IntervalIndex scope_index;
  /// The names of the input's operations in order, less `yield` and `continue`, if the cubin
  /// maps instructions to them.
  std::vector<std::string> mapped_operations;

  /// What a user may call it: its symbol, and its source name with and without qualifiers.
  std::array<std::string_view, 3> names() const;
  bool is_named(std::string_view name) const;
  /// Its own, by their places.
  std::vector<const Variable*> parameters() const;
};

/// A fact about how an artifact is encoded that has no other place in the model.
struct Irregularity {
  enum class Kind : uint8_t {
    kListLength,
    kUnknownAttribute,
    kAttributeSurplus,
    kLineOverflow,
    kRepeatedSection,
    kReadersDisagree,
    kSharedSubprogram,
    kUnlistedUnit,
    kFileNumber,
    kDirectiveTooNew,
  };
  Kind kind;
  std::string detail;
};

/// A program that an artifact says made it.
struct Tool {
  std::string name;
  std::string version;

  bool operator==(const Tool&) const = default;
};

/// How a module flag of LLVM IR merges when modules are linked.
constexpr uint32_t kMergeAsError = 1;

/// What a module of LLVM IR tells the tool that reads it next.
struct ModuleMetadata {
  bool has_debug_nodes = false;
  /// It goes to libNVVM, not to LLVM's own back end.
  bool is_for_nvvm = false;
  /// The `Debug Info Version` flag.
  std::optional<uint32_t> debug_version;
  uint32_t debug_version_merge = 0;
  /// How many numbers each node of `nvvmir.version` has.
  std::vector<size_t> nvvm_version_lengths;

  /// Whether the flag is there, and does not merge as Error.
  bool merges_otherwise() const { return debug_version && debug_version_merge != kMergeAsError; }
};

struct Artifact {
  /// As the user gave it.
  std::string path;
  /// Where it lies in a container: "kernels.o, fatbin 1, sm_90 cubin". Empty for a file of its own.
  std::string member;
  /// Which of the container's fatbins holds it.
  size_t fatbin = 0;
  Stage stage = Stage::kBytecode;
  /// "sm_120a"; empty for bytecode and LLVM IR.
  std::string arch;
  /// Bytecode with locations serves either mode, and says kLine.
  Mode mode = Mode::kNone;
  /// "13.3" for bytecode, "9.4" for PTX.
  std::string format_version;
  std::vector<Tool> tools;
  size_t compile_units = 0;
  /// Its functions have no sites, since none of them was asked for.
  bool is_skimmed = false;
  std::optional<ModuleMetadata> module;
  std::vector<Function> functions;
  std::vector<Irregularity> irregularities;

  LocationPool locations;
  std::deque<Constant> constants;

  /// The path, and the member if it is one.
  std::string name() const { return member.empty() ? path : path + " (" + member + ")"; }
};

/// What a function's debug information is able to say.
struct Capabilities {
  /// Each site is a Tile IR operation with a name.
  bool operations = false;
  /// Each site has its kind; otherwise only writes and traps are told apart.
  bool kinds = false;
  bool columns = false;
  /// Source names and definition lines.
  bool definitions = false;
  /// An optimiser has run, so a location may be gone without fault.
  bool optimised = false;
  /// The code stands in the order in which the front end wrote it.
  bool order = false;
  /// The names of parameters.
  bool variables = false;
};

Capabilities capabilities(const Function& function);

/// The chains that a site may have. With bare rows these are its row's frame in the function itself
/// and in each scope that covers it, and most never existed; otherwise there is one, or none.
std::vector<Chain> possible_chains(const Function& function, const Site& site);

/// With bare rows, those of them whose function is defined above the row, in its file.
std::vector<Chain> fitting_chains(const Function& function, const Site& site);

/// With bare rows, those of the fitting chains whose function is defined last.
std::vector<Chain> likely_chains(const Function& function, const Site& site);

/// The function's certain writes or traps, less the stack check that -O0 puts in the prologue.
std::vector<const Site*> effect_instructions(const Function& function, SiteKind kind);

struct SitesOfChain {
  const Chain* chain = nullptr;
  std::vector<const Site*> sites;
};

/// Each different chain of the function's sites, in order of first use.
std::vector<SitesOfChain> sites_by_chain(const Function& function);
std::vector<const Chain*> distinct_chains(const Function& function);

/// Whether a cubin's operation map, or the function before it, shows that Tile IR made it.
bool comes_from_tile_ir(const Function& function, const Function* earlier);

/// Whether it has inlined frames, and each has the function's own name, as Triton writes them.
bool names_every_frame_after_itself(const Function& function);

/// sm_120 for sm_120a.
std::string_view without_arch_suffix(std::string_view arch);
/// "sm_120" or "sm_90a".
bool is_arch_name(std::string_view text);
/// Throws Error, which speaks of `--arch`.
void require_arch_name(std::string_view text);
/// Whether `arch` is what a user means by `wanted`: sm_120 is also sm_120a.
bool arch_matches(std::string_view arch, std::string_view wanted);

}  // namespace plumbline
