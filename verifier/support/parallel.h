#pragma once

#include <cstddef>
#include <functional>

namespace plumbline {

/// The processors that this process may use.
size_t usable_cores();

/// Calls `work` with each index below `count`, on `jobs` threads. An exception or a stop signal
/// ends the other threads' children, and is thrown once all have stopped.
void for_each_index(size_t count, size_t jobs, const std::function<void(size_t)>& work);

}  // namespace plumbline
