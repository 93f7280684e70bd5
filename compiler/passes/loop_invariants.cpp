#include <array>
#include <unordered_set>

#include "passes/passes.h"
#include "passes/traits.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using tileir::Operation;

/// Undefined for some operands, which the loop may never have given them.
constexpr auto kConditional =
    std::to_array<std::string_view>({"assume", "divi", "remi", "extract", "insert"});

/// Moves what does not depend on the iteration from `body` to the end of `before`.
void hoist(tileir::Block& body, std::vector<Operation>& before) {
  std::unordered_set<tileir::ValueId> varying(body.arguments.begin(), body.arguments.end());
  std::vector<Operation> kept;
  for (Operation& operation : body.operations) {
    bool moves = is_movable(operation) && !contains(kConditional, operation.spec->name);
    for_each_operand(operation,
                     [&](tileir::ValueId operand) { moves = moves && !varying.contains(operand); });
    if (!moves) varying.insert(operation.results.begin(), operation.results.end());
    (moves ? before : kept).push_back(std::move(operation));
  }
  body.operations = std::move(kept);
}

void visit(tileir::Block& block) {
  std::vector<Operation> reordered;
  for (Operation& operation : block.operations) {
    for (tileir::Region& region : operation.regions) visit(region.front());
    if (is_loop(operation)) hoist(operation.regions[0].front(), reordered);
    reordered.push_back(std::move(operation));
  }
  block.operations = std::move(reordered);
}

}  // namespace

void hoist_loop_invariants(Program& program) {
  // A breakpoint stops at the first code of its line, so none of that may run before the line does.
  if (program.variable_use == VariableUse::kNone) visit(program.kernel().body);
}

}  // namespace plumbline::compiler
