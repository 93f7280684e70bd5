#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "loops/debug_type.h"
#include "model/artifact.h"

/// A kernel as loops over elements, in which one thread does the work of a whole block.
namespace plumbline::compiler::loops {

/// The comments give each one's operands.
enum class Action : uint8_t {
  /// Variable, value.
  kAssign,
  /// Variable, address.
  kLoad,
  /// Address, value.
  kStore,
  /// Variable for the old value, address, value; for "cas", the expected value and then the new.
  /// `text` is the operation as LLVM names it. It is relaxed.
  kAtomic,
  kFence,
  /// The arguments of the format in `text`, each of 64 bits.
  kPrint,
  /// Prints a message, and then the kernel traps.
  kFail,
  /// Condition.
  kIf,
  /// Counter, first value, limit, step.
  kFor,
  kLoop,
  kBreak,
  kContinue,
  /// The result, if there is one.
  kReturn,
  /// Code that does nothing, so that a breakpoint on its line stops here.
  kStop,
  /// From here on, its call's code is in a new lexical block, or with no `declared` in none.
  kOpenBlock,
  /// Describes `declared`, in the scope of each one's call.
  kDeclare,
  /// The number of a RecordKey, and a value. Both have 64 bits.
  kRecord,
  /// The key of a stop, and how many of its hits are recorded.
  kRecordStop,
};

struct Statement {
  Action action = Action::kAssign;
  Expressions operands;
  std::string text;
  /// A counter is compared as signed.
  bool is_signed = false;
  /// A load or store that other blocks are meant to see.
  bool is_volatile = false;
  /// Null for the unknown location.
  const Chain* chain = nullptr;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  /// Indices into the function's described variables.
  std::vector<size_t> declared;
};

using Statements = std::vector<Statement>;

/// Memory that holds a variable of the source for a debugger. The kernel only writes it.
struct Home {
  DebugType type;
  /// A variable for each member that is no struct, in order.
  Expressions parts;
};

/// What a debugger is told of a variable.
struct DescribedVariable {
  std::string name;
  DebugType type;
  /// An index into the function's homes.
  size_t home = 0;
  uint32_t line = 0;
  /// The variable's place among the described parameters of its call, from 1; 0 for a local.
  uint32_t argument = 0;
  /// A location in its call.
  const Chain* chain = nullptr;
};

/// How many hits of each line are recorded. It keeps a trace small enough to read.
constexpr uint32_t kHitsRecorded = 64;

/// What the first operand of a kRecord or a kRecordStop stands for.
struct RecordKey {
  /// The location of the stop.
  const Chain* chain = nullptr;
  /// As a debugger takes it. Empty for the stop itself, which comes before its values.
  std::string expression;
  /// As in DebugType. A float is recorded as the bits of a double.
  std::string_view encoding;
};

struct Parameter {
  /// A variable of the function.
  Expression variable;
  std::string source_name;
  bool is_artificial = false;
};

struct Function {
  std::string symbol;
  bool is_kernel = false;
  /// What the caller's slot holds. The slot comes before the parameters, and a kernel has none.
  std::optional<Type> slot;
  std::vector<Parameter> parameters;
  /// As DWARF lists them: the result's type, then each parameter's.
  std::vector<DebugType> signature;
  std::vector<DebugType> parameter_types;
  /// Besides the parameters.
  Expressions variables;
  std::vector<Home> homes;
  std::vector<DescribedVariable> described;
  std::vector<RecordKey> record_keys;
  Statements body;
  /// Null for a helper of the compiler's own, which takes the location of its call.
  const Chain* location = nullptr;
};

/// Known by its index.
struct Global {
  Type type;
  Expressions values;
};

struct Module {
  std::vector<Global> globals;
  /// Callees before their callers.
  std::deque<Function> helpers;
  Function kernel;
  /// It writes to a multicast array as if that had one copy.
  bool has_multicast = false;
  /// Owns the chains.
  Artifact locations;
};

}  // namespace plumbline::compiler::loops
