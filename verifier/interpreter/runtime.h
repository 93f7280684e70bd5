#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "interpreter/thread.h"

namespace plumbline::interpreter {

/// Runs one of the functions that the driver supplies: `vprintf`, `__assertfail`, `malloc` or
/// `free`. Throws Error for any other name.
uint64_t call_runtime(Thread& thread, std::string_view name,
                      std::span<const std::vector<Cell>> arguments);

}  // namespace plumbline::interpreter
