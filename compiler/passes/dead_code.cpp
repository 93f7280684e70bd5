#include <memory_resource>
#include <span>
#include <unordered_map>

#include "passes/passes.h"
#include "passes/traits.h"

namespace plumbline::compiler {
namespace {

using tileir::Operation;
using tileir::Role;
using tileir::ValueId;

/// A loop's block arguments, less the counter of a `for`.
std::span<const ValueId> carried_by(const Operation& loop) {
  return std::span(loop.regions[0].front().arguments).subspan(loop.spec->name == "for" ? 1 : 0);
}

/// Where a terminator's operands arrive.
std::span<const ValueId> destinations(const Operation& terminator, const Operation& target) {
  return terminator.spec->name == "continue" ? carried_by(target) : target.results;
}

class Liveness {
 public:
  explicit Liveness(tileir::Function& kernel) : values_(kernel.value_types.items().size()) {
    operations_.reserve(values_.size());
    survey(kernel.body, {});
    while (!pending_values_.empty() || !pending_operations_.empty()) {
      for (const ValueId value : std::exchange(pending_values_, {})) mark(value);
      for (const Operation* operation : std::exchange(pending_operations_, {})) mark(*operation);
    }
  }

  bool is_live(ValueId value) const { return values_[index_of(value)].is_live; }
  bool is_live(const Operation& operation) const { return operations_.at(&operation).is_live; }

 private:
  struct OfValue {
    bool is_live = false;
    const Operation* owner = nullptr;
    /// What control flow passes into it.
    ValueIds sources;
  };
  struct OfOperation {
    bool is_live = false;
    ValueIds operands;
    /// The operation's parent, and the terminators that lead to it.
    std::vector<const Operation*> needs;
  };

  void connect(std::span<const ValueId> from, std::span<const ValueId> to) {
    for (size_t index = 0; index < from.size(); ++index)
      values_[index_of(to[index])].sources.push_back(from[index]);
  }

  void survey(tileir::Block& block, const Enclosing& around) {
    for (const ValueId argument : block.arguments)
      values_[index_of(argument)].owner = around.parent;
    for (Operation& operation : block.operations) {
      OfOperation& facts = operations_[&operation];
      for (const ValueId result : operation.results) values_[index_of(result)].owner = &operation;
      for_each_operand(operation, [&](ValueId operand) { facts.operands.push_back(operand); });
      if (around.parent != nullptr) facts.needs.push_back(around.parent);
      if (operation.spec->role == Role::kTerminator) {
        survey_terminator(operation, around.target_of(operation));
      } else if (is_loop(operation)) {
        survey_loop(operation);
      } else if (access_of(operation) == Access::kWrite || operation.spec->role == Role::kAssert ||
                 operation.spec->role == Role::kPrint || operation.spec->name == "make_token" ||
                 marker_of(*operation.spec)) {
        pending_operations_.push_back(&operation);
      }
      for (tileir::Region& region : operation.regions)
        survey(region.front(), around.inside(operation));
    }
  }

  void survey_loop(Operation& loop) {
    const ValueIds& initial = operands_in(loop, "init_values");
    ValueIds& bounds = operations_[&loop].operands;
    bounds.resize(bounds.size() - initial.size());
    connect(initial, carried_by(loop));
    if (loop.spec->name != "for") return;
    connect(loop.results, carried_by(loop));
    connect(carried_by(loop), loop.results);
  }

  void survey_terminator(const Operation& terminator, const Operation* target) {
    // A `loop` that can go round may never end, which is an effect too.
    if (target == nullptr ||
        (target->spec->name == "loop" && terminator.spec->name == "continue")) {
      pending_operations_.push_back(&terminator);
    }
    if (target == nullptr) return;
    operations_[target].needs.push_back(&terminator);
    if (is_control_flow(*target)) {
      connect(std::exchange(operations_[&terminator].operands, {}),
              destinations(terminator, *target));
    }
  }

  void mark(ValueId value) {
    OfValue& facts = values_[index_of(value)];
    if (std::exchange(facts.is_live, true)) return;
    if (facts.owner != nullptr) pending_operations_.push_back(facts.owner);
    pending_values_.insert(pending_values_.end(), facts.sources.begin(), facts.sources.end());
  }

  void mark(const Operation& operation) {
    OfOperation& facts = operations_[&operation];
    if (std::exchange(facts.is_live, true)) return;
    pending_operations_.insert(pending_operations_.end(), facts.needs.begin(), facts.needs.end());
    pending_values_.insert(pending_values_.end(), facts.operands.begin(), facts.operands.end());
  }

  std::vector<OfValue> values_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const Operation*, OfOperation> operations_{&memory_};
  ValueIds pending_values_;
  std::vector<const Operation*> pending_operations_;
};

/// Keeps each of `values` whose counterpart is live.
void keep_live(ValueIds& values, std::span<const ValueId> counterparts, const Liveness& liveness) {
  ValueIds kept(values.begin(), values.end() - std::ssize(counterparts));
  const size_t first = kept.size();
  for (size_t index = 0; index < counterparts.size(); ++index) {
    if (liveness.is_live(counterparts[index])) kept.push_back(values[first + index]);
  }
  values = std::move(kept);
}

void sweep(tileir::Block& block, const Enclosing& around, const Liveness& liveness) {
  std::vector<Operation> kept;
  kept.reserve(block.operations.size());
  for (Operation& operation : block.operations) {
    if (operation.spec->role == Role::kTerminator) {
      const Operation* target = around.target_of(operation);
      if (target != nullptr && is_control_flow(*target)) {
        keep_live(operands_in(operation, "values"), destinations(operation, *target), liveness);
      }
    } else if (!liveness.is_live(operation)) {
      continue;
    }
    for (tileir::Region& region : operation.regions)
      sweep(region.front(), around.inside(operation), liveness);
    if (is_loop(operation)) {
      keep_live(operands_in(operation, "init_values"), carried_by(operation), liveness);
      keep_live(operation.regions[0].front().arguments, carried_by(operation), liveness);
    }
    if (is_control_flow(operation)) keep_live(operation.results, operation.results, liveness);
    kept.push_back(std::move(operation));
  }
  block.operations = std::move(kept);
}

}  // namespace

void remove_dead_code(Program& program) {
  sweep(program.kernel().body, {}, Liveness(program.kernel()));
}

}  // namespace plumbline::compiler
