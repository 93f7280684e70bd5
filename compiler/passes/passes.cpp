#include "passes/passes.h"

#include <array>
#include <optional>

#include "passes/location_check.h"

namespace plumbline::compiler {
namespace {

struct Pass {
  std::string_view name;
  void (*run)(Program&);
  bool is_optimisation = true;
};

/// Tokens come last, so that they keep no dead load alive.
constexpr auto kPasses = std::to_array<Pass>({
    {"constant-folding", fold_constants},
    {"loop-invariant-motion", hoist_loop_invariants},
    {"common-subexpressions", merge_common_subexpressions},
    {"dead-code", remove_dead_code},
    {"memory-order", order_memory, false},
});

}  // namespace

void run_passes(Program& program, const PassOptions& options) {
  std::optional<LocationCheck> check;
  if (options.verifies_locations) check.emplace(program);
  for (const Pass& pass : kPasses) {
    if (pass.is_optimisation && !options.optimises) continue;
    pass.run(program);
    if (options.tamper != nullptr) options.tamper(pass.name, program);
    if (check) check->after(pass.name);
  }
}

}  // namespace plumbline::compiler
