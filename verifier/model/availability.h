#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/function.h"

/// Where a debugger can print a variable.
namespace plumbline {

/// Places, as instructions have them. A scope that states none has those of the one around it.
std::vector<Range> ranges_of_scope(const Function& function, std::optional<uint32_t> scope);

/// A back end rightly drops the variables of one that has none.
bool has_code_in_scope(const Function& function, const Variable& variable);

bool is_in_scope(const Function& function, const Variable& variable, uint64_t place);

/// Whether a cubin keeps the register that the storage names, if it names one, at this place.
bool is_mapped(const Function& function, const Storage& storage, uint64_t place);

/// Counts of instructions.
struct VariableCoverage {
  size_t in_scope = 0;
  /// Where it has a location, and in a cubin a register too.
  size_t covered = 0;
};

VariableCoverage coverage_of(const Function& function, const Variable& variable);

/// Where a breakpoint on a line stops: its first instruction in the function itself, or in one
/// inlined call.
struct Stop {
  uint64_t place = 0;
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  /// An index into the scopes.
  std::optional<uint32_t> call;
};

/// By rising place.
std::vector<Stop> stops_of(const Function& function);

/// The `stops` where the variable is in scope, and its own function is the innermost.
std::vector<Stop> stops_in_scope(const Function& function, const Variable& variable,
                                 std::span<const Stop> stops);

bool is_available(const Function& function, const Variable& variable, uint64_t place);

/// How many instructions of the function stand before a place.
uint64_t instructions_before(const Function& function, uint64_t place);

}  // namespace plumbline
