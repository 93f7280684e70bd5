#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/function.h"

namespace plumbline {

/// In a run, a debugger has shown something other than a trace expects.
struct Discrepancy {
  enum class Kind : uint8_t { kWrongValue, kVariableMissing, kValueUnavailable, kStopMissed };

  Kind kind = Kind::kWrongValue;
  std::string message;
  /// The stop, with its callers.
  const Chain* chain = nullptr;
  /// The innermost inlined call whose range has the stop, as an index into the function's scopes.
  /// After the first hit also those of the line's other breakpoints, which count as hits too.
  std::vector<uint32_t> calls;
  /// The name that the expression starts from.
  std::string name;
  /// As in Finding.
  const Variable* variable = nullptr;
  const Location* location = nullptr;
  /// Each member on the way to the value, with the struct that has it.
  std::vector<std::pair<const DebugType*, const Member*>> path;

  /// The variable that shows this one's value, while this one shows that one's. Else empty.
  std::string swapped_with;

  /// The trace was recorded from just this code, so no known fault of a tool can be the cause.
  bool was_right = false;

  // What tells one known fault from another.
  bool expects_boolean = false;
  bool shows_zero = false;
  bool shows_unwritten = false;
  /// The variable is in memory, and each of its bytes is 0.
  bool is_cleared = false;
  /// The location is in force only by its place in the text. The thread has not come through its
  /// start, and the entry that it did come through has the expected value.
  bool has_jumped_in = false;
  /// The line where it last was right, if it still shows the same. Else 0.
  uint32_t unchanged_since = 0;
  /// For such a one: the lines whose code has left the expected value in some register.
  std::set<uint32_t> computed_on;
  /// A breakpoint on its line lies in inline assembly, which starts on an earlier line.
  bool stops_in_assembly = false;
  /// Where the PTX is right and the cubin is not: the ranges of the PTX that are in force in only
  /// one of the two.
  std::vector<Range> disputed;
  /// The cubin has no code for the start of the line, and the PTX agrees with it where it has.
  bool stops_late = false;
  /// The PTX of the line has nothing but jumps to the next instruction.
  bool only_jumps = false;
};

/// By the function of the earliest stage that shows them. Each function with a stop is there.
using Discrepancies = std::map<const Function*, std::vector<Discrepancy>>;

}  // namespace plumbline
