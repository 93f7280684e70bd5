#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/chain.h"
#include "model/constant.h"

/// What every reader produces and every rule judges.
namespace plumbline {

/// In the order of compilation.
enum class Stage : uint8_t { kBytecode, kCubin };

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
std::string_view to_string(Mode mode);
std::string_view to_string(SiteKind kind);
std::optional<Mode> parse_mode(std::string_view name);
/// A kind of operation; not `write` or `trap`.
std::optional<SiteKind> parse_operation_kind(std::string_view name);

/// The kind of instruction that an operation causes: kWrite, kTrap or kOther.
SiteKind effect_of(SiteKind operation);

constexpr uint64_t kInstructionSize = 16;

/// One operation, or a range of instructions that agree in all else here.
struct Site {
  const Chain* chain = nullptr;
  SiteKind kind = SiteKind::kOther;
  /// The chain's last frame is inlined into a caller that is not known, and so has no frame.
  bool has_unknown_caller = false;

  // Of an operation.
  std::string_view op;
  const Constant* constant = nullptr;
  bool is_terminator = false;
  /// No branch, loop, early return or assert can keep it from running.
  bool always_runs = false;
  /// Work that must leave instructions: outside any `if`, not cheap, and needed by an effect.
  bool does_lasting_work = false;
  /// A view of a tensor that is not known at launch. The kernel may have to write its TMA
  /// descriptor to global memory.
  bool builds_descriptor = false;
  /// A call site is the callee of another, where most producers nest in the caller.
  bool nests_in_callee = false;

  // Of instructions.
  /// False if the range continues the row of the one before.
  bool starts_row = false;
  /// An index into Function::mapped_operations.
  std::optional<uint32_t> mapped_operation;
  /// Offsets in Function::section.
  uint64_t begin = 0;
  uint64_t end = 0;

  /// The kind of instruction that this operation may cause.
  SiteKind effect() const { return builds_descriptor ? SiteKind::kWrite : effect_of(kind); }
  bool is_inlined() const { return chain != nullptr && chain->caller != nullptr; }
  size_t instruction_count() const { return (end - begin) / kInstructionSize; }
  /// Whether ptxas wrote a row for just this code. If not, some of it may have inherited the row.
  bool has_own_row() const { return starts_row && (mapped_operation || instruction_count() == 1); }
};

/// An inlined call in a full-mode cubin. Its range is the hull of the call's instructions, so it
/// may cover other code too.
struct InlinedScope {
  const Subprogram* callee = nullptr;
  /// The call's position, then its callers'.
  const Chain* call_path = nullptr;
  uint64_t begin = 0;
  uint64_t end = 0;

  bool covers(const Site& site) const { return begin < site.end && site.begin < end; }
};

/// How a bytecode function's own location is written.
enum class LocationForm : uint8_t { kUnknown, kInSubprogram, kInLexicalBlock, kCallSite };

struct Function {
  std::string symbol;
  bool is_kernel = false;
  /// kFull where rows and inlined scopes are apart; kLine where each site has its whole chain.
  /// A routine that an assembler appends to a kernel is kNone, though it inherits the last row.
  Mode mode = Mode::kNone;
  const Subprogram* subprogram = nullptr;
  std::vector<Site> sites;

  // In bytecode.
  const Chain* location = nullptr;
  LocationForm location_form = LocationForm::kUnknown;
  /// The line where the body opens, if the producer sets it apart from the definition's.
  uint32_t scope_line = 0;

  // In a cubin.
  std::string section;
  uint64_t begin = 0;
  uint64_t end = 0;
  /// Callers before their callees.
  std::vector<InlinedScope> scopes;
  /// The names of the input's operations in order, less `yield` and `continue`, if the cubin
  /// maps instructions to them.
  std::vector<std::string> mapped_operations;

  /// Whether a user's `name` means this function: its symbol or its source name.
  bool is_named(std::string_view name) const;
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

struct Artifact {
  /// As the user gave it.
  std::string path;
  Stage stage = Stage::kBytecode;
  /// "sm_120a"; empty for bytecode.
  std::string arch;
  /// Bytecode with locations serves either mode, and says kLine.
  Mode mode = Mode::kNone;
  /// "13.3" for bytecode.
  std::string format_version;
  std::vector<Tool> tools;
  size_t compile_units = 0;
  std::vector<Function> functions;
  std::vector<Irregularity> irregularities;

  LocationPool locations;
  std::deque<Constant> constants;
};

/// What a function's debug information is able to say.
struct Capabilities {
  /// Each site is an operation with a name; otherwise only writes and traps are told apart.
  bool operations = false;
  bool columns = false;
  /// Source names and definition lines.
  bool definitions = false;
  /// An optimiser has run, so a location may be gone without fault.
  bool optimised = false;
};

Capabilities capabilities(const Artifact& artifact, const Function& function);

/// The chains that a site may have. In full mode these are its row's frame in the function itself
/// and in each scope that covers it, and most never existed; otherwise there is one, or none.
std::vector<Chain> possible_chains(const Function& function, const Site& site);

/// In full mode, those of them whose function is defined above the row, in its file.
std::vector<Chain> fitting_chains(const Function& function, const Site& site);

/// The function's writes or traps, less the stack check that -O0 puts in the prologue.
std::vector<const Site*> effect_instructions(const Function& function, SiteKind kind);

struct SitesOfChain {
  const Chain* chain = nullptr;
  std::vector<const Site*> sites;
};

/// Each different chain of the function's sites, in order of first use.
std::vector<SitesOfChain> sites_by_chain(const Function& function);
std::vector<const Chain*> distinct_chains(const Function& function);

/// sm_120 for sm_120a.
std::string_view without_arch_suffix(std::string_view arch);
/// "sm_120" or "sm_90a".
bool is_arch_name(std::string_view text);
/// Whether `arch` is what a user means by `wanted`: sm_120 is also sm_120a.
bool arch_matches(std::string_view arch, std::string_view wanted);

}  // namespace plumbline
