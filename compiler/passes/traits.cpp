#include "passes/traits.h"

namespace plumbline::compiler {

using tileir::Role;

Access access_of(const tileir::Operation& operation) {
  if (!operation.spec->name.ends_with("_tko") || operation.results.empty()) return Access::kNone;
  const bool is_weak_load = operation.spec->role == Role::kLoad &&
                            std::get<uint64_t>(operation.field("memory_order")) == 0;
  return is_weak_load ? Access::kRead : Access::kWrite;
}

bool is_movable(const tileir::Operation& operation) {
  // A view stays beside its access: the assembler may write a TMA descriptor at its location.
  return operation.spec->role <= Role::kWork && operation.regions.empty() &&
         !operation.results.empty() && !operation.spec->name.starts_with("make_") &&
         access_of(operation) == Access::kNone;
}

}  // namespace plumbline::compiler
