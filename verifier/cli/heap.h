#pragma once

namespace plumbline::cli {

/// Suits glibc's allocator to a short run that builds large graphs. Call it before any thread
/// starts.
void tune_heap();

}  // namespace plumbline::cli
