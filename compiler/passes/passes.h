#pragma once

#include <stdexcept>
#include <string_view>

#include "expand/program.h"

/// An operation that replaces or serves another takes its location. Where two merge, the earlier
/// survives with its own, since that is the one that runs. One that moves keeps its own.
namespace plumbline::compiler {

void fold_constants(Program& program);
void merge_common_subexpressions(Program& program);
void hoist_loop_invariants(Program& program);
void remove_dead_code(Program& program);
/// Gives each memory operation the token of what it must wait for. Any two arrays may overlap.
void order_memory(Program& program);

struct PassOptions {
  bool optimises = true;
  bool verifies_locations = false;
  /// Runs as the end of each pass, to inject a fault. May be null.
  void (*tamper)(std::string_view pass, Program& program) = nullptr;
};

/// A pass broke the rule above.
class LocationFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws LocationFault if `verifies_locations`.
void run_passes(Program& program, const PassOptions& options);

}  // namespace plumbline::compiler
