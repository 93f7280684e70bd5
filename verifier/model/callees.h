#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "model/artifact.h"

namespace plumbline {

/// The function that `caller` means by a symbol, or null if no artifact defines it.
using CalleeFinder =
    std::function<const Function*(const Function& caller, std::string_view symbol)>;

/// Past this many added instructions, the remaining and deepest callees count as not known.
constexpr size_t kCalleeInstructionLimit = 500'000;

bool has_calls(const Function& function);

/// `function` as if every call were inlined: after its own instructions come its callees', each
/// with the callee's chain joined to the call's. A callee that `is_wanted` refuses is known, and
/// adds none. `pool` keeps the joined chains.
Function with_callees(const Function& function, const CalleeFinder& find,
                      const std::function<bool(const Function&)>& is_wanted, LocationPool& pool);

}  // namespace plumbline
