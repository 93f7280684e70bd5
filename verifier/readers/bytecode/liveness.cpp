#include "readers/bytecode/liveness.h"

#include <unordered_map>
#include <vector>

namespace plumbline {
namespace {

using tileir::Operation;
using tileir::Role;

using Definitions = std::unordered_map<tileir::ValueId, const Operation*>;
/// From an operation to each that must stay if it does.
using Needs = std::unordered_multimap<const Operation*, const Operation*>;

bool has_effect(Role role) {
  return role == Role::kStore || role == Role::kAtomic || role == Role::kAssert ||
         role == Role::kPrint;
}

void add_operands(const Operation& operation, const Definitions& definitions, Needs& needs) {
  for (const tileir::Field& field : operation.fields) {
    const auto* operands = std::get_if<std::vector<tileir::ValueId>>(&field);
    if (operands == nullptr) continue;
    for (const tileir::ValueId operand : *operands) {
      const auto definition = definitions.find(operand);
      if (definition != definitions.end()) needs.emplace(&operation, definition->second);
    }
  }
}

/// What is inside an operation needs it, and it needs the terminators that give its results.
void add_regions(const Operation& operation, Needs& needs) {
  for (const tileir::Region& region : operation.regions) {
    for (const tileir::Block& block : region) {
      for (const Operation& inner : block.operations) needs.emplace(&inner, &operation);
      needs.emplace(&operation, &block.operations.back());
    }
  }
}

}  // namespace

std::unordered_set<const Operation*> live_operations(const tileir::Module& module,
                                                     const tileir::Function& function) {
  Definitions definitions;
  Needs needs;
  std::vector<const Operation*> pending;
  tileir::walk(function.body, [&](const Operation& operation) {
    add_operands(operation, definitions, needs);
    add_regions(operation, needs);
    for (const tileir::ValueId result : operation.results) {
      const tileir::TypeKind kind = module.types[function.value_types[result]].kind;
      if (kind != tileir::TypeKind::kToken) definitions[result] = &operation;
    }
    if (has_effect(operation.spec->role)) pending.push_back(&operation);
  });

  std::unordered_set<const Operation*> live;
  while (!pending.empty()) {
    const Operation* operation = pending.back();
    pending.pop_back();
    if (!live.insert(operation).second) continue;
    for (auto [need, end] = needs.equal_range(operation); need != end; ++need) {
      pending.push_back(need->second);
    }
  }
  return live;
}

}  // namespace plumbline
