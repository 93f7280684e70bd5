#include "expand/source_variables.h"

#include <array>

namespace plumbline::compiler {
namespace {

/// In the order of Marker.
const std::array<tileir::OperationSpec, 6>& marker_specs() {
  const auto spec = [](std::string_view name) {
    return tileir::OperationSpec{.name = name,
                                 .fields = {{tileir::FieldKind::kInt, "call"},
                                            {tileir::FieldKind::kI32s, "variables"},
                                            {tileir::FieldKind::kOperands, "values"}}};
  };
  static const std::array specs = {spec("entry"), spec("assignment"), spec("merge"),
                                   spec("scope"), spec("statement"),  spec("values")};
  return specs;
}

}  // namespace

bool VariableType::operator==(const VariableType& other) const = default;

size_t VariableType::value_count() const {
  if (kind != Kind::kStruct) return kind == Kind::kScalars ? shape.front() : 1;
  size_t count = 0;
  for (const Member& member : members) count += member.type.value_count();
  return count;
}

const tileir::OperationSpec& spec_of(Marker marker) {
  return marker_specs().at(static_cast<size_t>(marker));
}

std::optional<Marker> marker_of(const tileir::OperationSpec& spec) {
  for (const tileir::OperationSpec& one : marker_specs()) {
    if (&one == &spec) return static_cast<Marker>(&one - marker_specs().data());
  }
  return std::nullopt;
}

const std::vector<int64_t>& variables_of(const tileir::Operation& marker) {
  return std::get<std::vector<int64_t>>(marker.field("variables"));
}

std::set<size_t> marked_variables(const tileir::Function& kernel) {
  std::set<size_t> marked;
  tileir::walk(kernel.body, [&](const tileir::Operation& operation) {
    if (marker_of(*operation.spec))
      marked.insert(variables_of(operation).begin(), variables_of(operation).end());
  });
  return marked;
}

}  // namespace plumbline::compiler
