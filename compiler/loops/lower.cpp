#include "loops/lower.h"

#include <algorithm>
#include <utility>

#include "loops/blocks.h"
#include "loops/numbers.h"
#include "readers/bytecode/bytecode_reader.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

Global global_of(const tileir::Module& module, const tileir::Global& global) {
  const tileir::Type& tile = module.types[global.type];
  const tileir::TypeInfo& format = tileir::type_info(module.types[tile.element].kind);
  if (tile.shape.size() != 1 || tile.shape[0] <= 0 || tile.shape[0] > UINT16_MAX || format.bits < 8)
    fail("the global '{}' has a type that is not supported", module.strings[global.name]);
  Expressions values = elements_of(format, module.constants[global.value], tile.shape[0]);
  values.resize(tile.shape[0], Expression(values.front()));
  return {storage_of(format), std::move(values)};
}

}  // namespace

Module lower(const tileir::Module& module, const tileir::Function& function,
             const SourceFacts& source) {
  Module lowered;
  for (const tileir::Global& global : module.globals)
    lowered.globals.push_back(global_of(module, global));
  LocationResolver locations(module, lowered.locations);
  Function& entry = lowered.kernel;
  entry.symbol = module.strings[function.symbol];
  entry.location = locations.resolve(function.location).chain;
  // It returns None, for which any byte will do.
  entry.slot = kI8;
  entry.signature = {{"None", 8, "unsigned", true}};

  Writer out(lowered, entry);
  Values values{module, function, out};
  for (const tileir::ValueId argument : function.body.arguments) {
    const size_t index = entry.parameters.size();
    const KernelParameter declared =
        index < source.parameters.size()
            ? source.parameters[index]
            : KernelParameter{fmt::format("arg{}", index), nullptr, true};
    const Tile& given = values.define_parameter(argument, declared.name);
    entry.parameter_types.push_back(
        debug_type_of(given.variable->type, *given.format, declared.dtype));
    entry.parameters.back().is_artificial = declared.is_artificial;
    entry.signature.push_back(entry.parameter_types.back());
  }
  out.locate(entry.location);
  lower_body(values, locations, source);
  return lowered;
}

void make_kernel(Function& function) {
  function.is_kernel = true;
  function.slot.reset();
  // Erasing it would make the first parameter the return type.
  function.signature.front() = {};
}

bool leaves_code(const tileir::Module& module, const tileir::Function& function,
                 const tileir::Operation& operation) {
  return kind_of(*operation.spec) != InstructionKind::kOther ||
         std::ranges::any_of(operation.results, [&](tileir::ValueId result) {
           return module.types[function.value_types[result]].kind == tileir::TypeKind::kTile;
         });
}

}  // namespace plumbline::compiler::loops
