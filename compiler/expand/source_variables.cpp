#include "expand/source_variables.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace plumbline::compiler {
namespace {

uint64_t rounded_up(uint64_t bytes, uint64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// In the order of Marker.
const std::array<tileir::OperationSpec, 5>& marker_specs() {
  const auto spec = [](std::string_view name) {
    return tileir::OperationSpec{.name = name,
                                 .fields = {{tileir::FieldKind::kI32s, "variables"},
                                            {tileir::FieldKind::kOperands, "values"}}};
  };
  static const std::array specs = {spec("entry"), spec("assignment"), spec("merge"), spec("scope"),
                                   spec("statement")};
  return specs;
}

}  // namespace

bool VariableType::operator==(const VariableType& other) const = default;

uint64_t VariableType::element_count() const {
  return std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies());
}

size_t VariableType::value_count() const {
  if (kind != Kind::kStruct) return kind == Kind::kScalars ? element_count() : 1;
  size_t count = 0;
  for (const Member& member : members) count += member.type.value_count();
  return count;
}

uint64_t VariableType::alignment() const {
  uint64_t widest = dtype != nullptr ? (dtype->bits() + 7) / 8 : 1;
  for (const Member& member : members) widest = std::max(widest, member.type.alignment());
  return widest;
}

std::vector<uint64_t> VariableType::offsets() const {
  std::vector<uint64_t> starts;
  uint64_t end = 0;
  for (const Member& member : members)
    end = starts.emplace_back(rounded_up(end, member.type.alignment())) + member.type.bytes();
  return starts;
}

uint64_t VariableType::bytes() const {
  if (kind != Kind::kStruct) return element_count() * alignment();
  uint64_t end = 0;
  for (const Member& member : members)
    end = rounded_up(end, member.type.alignment()) + member.type.bytes();
  return rounded_up(end, alignment());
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

}  // namespace plumbline::compiler
