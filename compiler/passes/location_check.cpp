#include "passes/location_check.h"

#include "passes/passes.h"

namespace plumbline::compiler {
namespace {

std::string describe(const Locations& locations, tileir::DebugId location) {
  if (location == tileir::kUnknownLocation) return "no location";
  const Origin& origin = locations.origins[location];
  return fmt::format("{}:{}:{}", locations.calls[origin.call].path, origin.position.line,
                     origin.position.column);
}

}  // namespace

LocationCheck::LocationCheck(const Program& program) : program_(program) {
  tileir::walk(program.kernel().body, [&](const tileir::Operation& operation) {
    before_[operation.location].insert(operation.spec->name);
    names_before_.insert(operation.spec->name);
  });
}

bool LocationCheck::is_in_place(const tileir::Operation& operation) const {
  if (const auto location = program_.locations.promised(operation))
    return operation.location == location;
  const auto there = before_.find(operation.location);
  if (there == before_.end()) return false;
  // Without a value to know it by, it is one that was there, or a new kind that serves one.
  return there->second.contains(operation.spec->name) ||
         (!names_before_.contains(operation.spec->name) &&
          operation.location != tileir::kUnknownLocation);
}

void LocationCheck::after(std::string_view pass) const {
  tileir::walk(program_.kernel().body, [&](const tileir::Operation& operation) {
    if (is_in_place(operation)) return;
    const auto location = program_.locations.promised(operation);
    throw LocationFault(
        fmt::format("the pass {} left {}{} with {}", pass, operation.spec->name,
                    location ? " of " + describe(program_.locations, *location) : "",
                    describe(program_.locations, operation.location)));
  });
}

}  // namespace plumbline::compiler
