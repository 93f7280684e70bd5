#include "tileir/module.h"

namespace plumbline::tileir {

std::optional<Constant> uniform_value(const Module& module, const Function& function,
                                      const Operation& operation) {
  if (operation.spec->name != "constant") return std::nullopt;
  const Type& tile = module.types[function.value_types[operation.results.front()]];
  if (tile.kind != TypeKind::kTile) return std::nullopt;
  return uniform_value(type_info(module.types[tile.element].kind), tile,
                       module.constants[std::get<ConstantId>(operation.field("value"))]);
}

}  // namespace plumbline::tileir
