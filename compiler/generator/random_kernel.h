#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace plumbline::compiler {

struct RandomKernel {
  /// The name of the kernel, and of its module.
  std::string name;
  /// For `--args`.
  std::string arguments;
  /// cuTile Python, by file name. No two seeds share a name.
  std::map<std::string, std::string> files;
};

/// A valid kernel with nested helpers over several files. A seed gives the same on every machine.
/// `has_variables` adds scalars, tuples and dataclasses, and deeper control flow with jumps.
RandomKernel random_kernel(uint64_t seed, bool has_variables);

}  // namespace plumbline::compiler
