#include "readers/bytecode/bytecode_reader.h"

#include <algorithm>
#include <memory>
#include <set>

#include "readers/bytecode/locations.h"
#include "readers/bytecode/tile_code.h"
#include "support/error.h"
#include "tileir/reader.h"

namespace plumbline {
namespace {

using tileir::Role;

Function read_tile_function(const std::shared_ptr<const tileir::Module>& module,
                            const tileir::Function& source, LocationResolver& resolver) {
  const LocationResolver::Location own = resolver.resolve(source.location);
  Function function{
      .symbol = module->strings[source.symbol],
      .is_kernel = source.is_entry,
      .debug = {.subprogram = own.chain != nullptr ? outermost(*own.chain).subprogram : nullptr,
                .location = own.chain,
                .location_form = own.form,
                .scope_line = own.scope_line}};
  const auto code = std::make_shared<const TileCode>(module, source);
  for (const TileCode::Step& step : code->steps()) {
    const tileir::OperationSpec& spec = *step.operation->spec;
    const LocationResolver::Location location = resolver.resolve(step.operation->location);
    function.add({.kind = kind_of(spec), .op = spec.name},
                 Row{.chain = location.chain,
                     .has_unknown_caller = location.has_unknown_caller,
                     .nests_in_callee = location.nests_in_callee});
  }
  function.complete(code);
  if (own.chain != nullptr || std::ranges::any_of(function.debug.rows, &Row::chain))
    function.debug.mode = Mode::kLine;
  return function;
}

}  // namespace

InstructionKind kind_of(const tileir::OperationSpec& operation) {
  switch (operation.role) {
    case Role::kLoad:
      return InstructionKind::kLoad;
    case Role::kStore:
      return InstructionKind::kStore;
    case Role::kAtomic:
      return InstructionKind::kAtomic;
    case Role::kAssert:
      return InstructionKind::kAssert;
    case Role::kPrint:
      return InstructionKind::kPrint;
    default:
      return InstructionKind::kOther;
  }
}

Artifact read_bytecode(std::string_view bytes) {
  tileir::ReadModule read = tileir::read_module(bytes);
  Artifact artifact{.stage = Stage::kBytecode,
                    .format_version = read.module.version.text(),
                    .irregularities = std::move(read.irregularities)};
  const auto module = std::make_shared<const tileir::Module>(std::move(read.module));
  if (module->producer) artifact.tools.push_back({module->strings[*module->producer]});
  LocationResolver resolver(*module, artifact);
  std::set<std::string_view> symbols;
  for (const tileir::Function& source : module->functions) {
    const std::string& symbol = module->strings[source.symbol];
    if (!symbols.insert(symbol).second) fail("the function {} is defined twice", symbol);
    artifact.functions.push_back(
        within(symbol, [&] { return read_tile_function(module, source, resolver); }));
    artifact.mode = std::max(artifact.mode, artifact.functions.back().debug.mode);
  }
  artifact.compile_units = resolver.compile_units();
  return artifact;
}

}  // namespace plumbline
