#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "loops/expression.h"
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
  /// The same, and then the kernel traps.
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
};

using Statements = std::vector<Statement>;

/// A type as a debugger shows it.
struct DebugType {
  /// Empty for void.
  std::string name;
  unsigned bits = 0;
  /// Of DWARF, without `DW_ATE_`.
  std::string_view encoding;
  bool is_pointer = false;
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
  /// Owns the chains.
  Artifact locations;
};

}  // namespace plumbline::compiler::loops
