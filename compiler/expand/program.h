#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "expand/source_variables.h"
#include "syntax/source_file.h"
#include "tileir/module.h"

/// What expansion hands to the passes and the back ends.
namespace plumbline::compiler {

/// A position in one call of a function. That is a whole chain, since the call knows its caller.
struct Origin {
  static constexpr uint32_t kNoCall = UINT32_MAX;

  /// An index into Locations::calls.
  uint32_t call = kNoCall;
  Position position;

  bool is_known() const { return call != kNoCall; }
  auto operator<=>(const Origin&) const = default;
};

struct InlinedCall {
  /// "<lambda>" for a lambda.
  std::string function;
  std::string path;
  /// The position of `def` or `lambda`.
  Position definition;
  /// Unknown for the kernel, which is the first call.
  Origin caller;
};

struct Locations {
  std::vector<InlinedCall> calls;
  /// Until the debug information is written, an operation's location is a number in here.
  tileir::Table<tileir::DebugId, Origin, 1> origins{"origin"};

  /// What the frames said when each operation was inserted. No pass changes this, so the manifest
  /// and the check after each pass need not trust an operation's own location.
  struct Statement {
    const tileir::OperationSpec* spec;
    tileir::DebugId location;
  };
  /// By value: of the operation that defines it.
  std::vector<tileir::DebugId> of_value;
  /// The operations without a result, in order.
  std::vector<Statement> statements;

  /// By its first result. Nothing if it has none, or one that a pass added.
  std::optional<tileir::DebugId> promised(const tileir::Operation& operation) const {
    if (operation.results.empty()) return std::nullopt;
    const auto index = static_cast<size_t>(operation.results.front());
    return index < of_value.size() ? std::optional(of_value[index]) : std::nullopt;
  }
};

/// One of those that the kernel's arguments are made of.
struct KernelParameter {
  /// `x`, `x_shape_0`.
  std::string name;
  const DType* dtype = nullptr;
  /// The source has no such name.
  bool is_artificial = false;
};

struct Program {
  /// It has one function.
  tileir::Module module;
  Locations locations;
  std::vector<KernelParameter> parameters;
  /// Empty unless they were asked for.
  std::vector<SourceVariable> variables;
  VariableUse variable_use = VariableUse::kNone;
  /// Every source file that was read.
  std::vector<std::string> sources;
  /// The kernel's `opt_level` hint, which goes to the assembler.
  std::optional<int> optimisation_level;

  tileir::Function& kernel() { return module.functions.front(); }
  const tileir::Function& kernel() const { return module.functions.front(); }
};

}  // namespace plumbline::compiler
