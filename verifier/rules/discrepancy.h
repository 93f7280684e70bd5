#pragma once

#include <cstdint>
#include <map>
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
  /// The name that the expression starts from.
  std::string name;
  /// As in Finding.
  const Variable* variable = nullptr;
  const Location* location = nullptr;
  /// Each member on the way to the value, with the struct that has it.
  std::vector<std::pair<const DebugType*, const Member*>> path;

  bool expects_boolean = false;
  bool shows_zero = false;
  /// The location is in force only by its place in the text. The thread has not come through its
  /// start, and the entry that it did come through has the expected value.
  bool has_jumped_in = false;
};

/// By the function of the earliest stage that shows them. Each function with a stop is there.
using Discrepancies = std::map<const Function*, std::vector<Discrepancy>>;

}  // namespace plumbline
