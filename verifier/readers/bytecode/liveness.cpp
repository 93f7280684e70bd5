#include "readers/bytecode/liveness.h"

#include <unordered_map>
#include <vector>

namespace plumbline {

using tileir::Operation;
using tileir::Role;

std::unordered_set<const Operation*> live_operations(const tileir::Module& module,
                                                     const tileir::Function& function) {
  std::unordered_map<tileir::ValueId, const Operation*> definitions;
  // What an operation needs besides its operands: the operation around it, and its terminators.
  std::unordered_multimap<const Operation*, const Operation*> needs;
  std::vector<const Operation*> pending;
  tileir::walk(function.body, [&](const Operation& operation) {
    for (const tileir::ValueId result : operation.results) {
      const tileir::TypeKind kind = module.types[function.value_types[result]].kind;
      if (kind != tileir::TypeKind::kToken) definitions[result] = &operation;
    }
    for (const tileir::Region& region : operation.regions) {
      for (const tileir::Block& block : region) {
        for (const Operation& inner : block.operations) needs.emplace(&inner, &operation);
        needs.emplace(&operation, &block.operations.back());
      }
    }
    const Role role = operation.spec->role;
    if (role == Role::kStore || role == Role::kAtomic || role == Role::kAssert ||
        role == Role::kPrint) {
      pending.push_back(&operation);
    }
  });

  std::unordered_set<const Operation*> live;
  while (!pending.empty()) {
    const Operation* operation = pending.back();
    pending.pop_back();
    if (!live.insert(operation).second) continue;
    for (auto [need, end] = needs.equal_range(operation); need != end; ++need) {
      pending.push_back(need->second);
    }
    for (const tileir::Field& field : operation->fields) {
      const auto* operands = std::get_if<std::vector<tileir::ValueId>>(&field);
      if (operands == nullptr) continue;
      for (const tileir::ValueId operand : *operands) {
        const auto definition = definitions.find(operand);
        if (definition != definitions.end()) pending.push_back(definition->second);
      }
    }
  }
  return live;
}

}  // namespace plumbline
