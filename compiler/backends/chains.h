#pragma once

#include <string>
#include <vector>

#include "backends/path_map.h"
#include "expand/program.h"

/// Locations as every output spells them.
namespace plumbline::compiler {

/// Each call has its own.
struct CallSubprogram {
  std::string name;
  std::string linkage_name;
  std::string path;
  Position definition;
};

struct CallFrame {
  /// An index into the subprograms.
  uint32_t call = 0;
  Position position;
};

/// Innermost first. Empty for the unknown location.
using CallChain = std::vector<CallFrame>;

/// By call, so the kernel's is first.
std::vector<CallSubprogram> subprograms_of(const Program& program, const PathMap& paths);

/// `location` is a number in `locations.origins`.
CallChain chain_of(const Locations& locations, tileir::DebugId location);

}  // namespace plumbline::compiler
