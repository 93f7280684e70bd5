#pragma once

#include <cstddef>
#include <functional>

/// `jobs` is a number of threads, or 0 for one on each core that this process may use.
namespace plumbline {

size_t threads_for(size_t jobs);

/// Has each thread call `prepare` before it shares the work of a `for_each_in_order` with others.
/// For a program to call at its start.
void prepare_threads_with(void (*prepare)());

/// Calls `work` with each index below `count`, on `jobs` threads. An exception or a stop signal
/// ends the other threads' children, and is thrown once all have stopped.
void for_each_index(size_t count, size_t jobs, const std::function<void(size_t)>& work);

/// What is left of a piece of work, to be done in its turn. It may be empty.
using Finish = std::function<void()>;

/// For work that starts no child. Calls `prepare` with each index below `count` on `jobs` threads,
/// and what it returns one at a time, by rising index. The first exception in that order is thrown.
/// So the outcome does not depend on `jobs`. Results wait in memory, so each thread runs at most
/// `lead` pieces ahead of a slow one.
void for_each_in_order(size_t count, size_t jobs, const std::function<Finish(size_t)>& prepare,
                       size_t lead = 128);

}  // namespace plumbline
