#pragma once

#include <cstdint>
#include <string>

namespace plumbline::compiler {

/// For each of `count` seeds, writes a random kernel's sources into `folder`, and its bytecode.
void generate_kernels(uint64_t first_seed, uint64_t count, bool has_variables,
                      const std::string& folder);

}  // namespace plumbline::compiler
