#include "expand/operations/draft.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

using tileir::FieldKind;

tileir::Field default_of(const tileir::FieldSpec& field) {
  if (field.presence_bit) return {};
  if (field.holds_operands()) return ValueIds{};
  const bool is_number = field.kind == FieldKind::kFlags || field.kind == FieldKind::kEnum ||
                         field.kind == FieldKind::kInt || field.kind == FieldKind::kBool;
  return is_number ? tileir::Field(field.default_value) : tileir::Field();
}

size_t index_in(const std::vector<std::string_view>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("the operation table has no '{}' here", name);
  return found - names.begin();
}

const tileir::OperationSpec& spec_named(std::string_view name) {
  const tileir::OperationSpec* spec = tileir::find_operation(name);
  if (spec == nullptr) fail("the operation table has no '{}'", name);
  return *spec;
}

}  // namespace

Draft::Draft(std::string_view name, std::initializer_list<tileir::ValueId> operands)
    : Draft(spec_named(name), operands) {}

Draft::Draft(const tileir::OperationSpec& spec, std::initializer_list<tileir::ValueId> operands) {
  operation.spec = &spec;
  note(operation.spec->since, "");
  const auto* next = operands.begin();
  operation.fields.reserve(operation.spec->fields.size());
  for (const tileir::FieldSpec& field : operation.spec->fields) {
    const bool takes_next = field.kind == FieldKind::kOperand && next != operands.end();
    operation.fields.push_back(takes_next ? ValueIds{*next++} : default_of(field));
  }
}

void Draft::note(tileir::Version version, std::string_view detail) {
  if (version <= std::max(since, tileir::kOldestVersion)) return;
  since = version;
  feature = fmt::format("{}{}{}", operation.spec->name, detail.empty() ? "" : " with ", detail);
}

Draft& Draft::set(std::string_view field, tileir::Field value) {
  const size_t index = operation.spec->field_index(field);
  note(operation.spec->fields[index].since, field);
  operation.fields[index] = std::move(value);
  return *this;
}

Draft& Draft::choose(std::string_view field, std::string_view enumerator) {
  const size_t index = operation.spec->field_index(field);
  const tileir::FieldSpec& spec = operation.spec->fields[index];
  const uint64_t value = index_in(spec.enumeration->values, enumerator);
  if (value != spec.default_value) note(spec.since, enumerator);
  if (value >= spec.enumeration->first_extension) note(spec.enumeration->extended_in, enumerator);
  operation.fields[index] = value;
  return *this;
}

Draft& Draft::flag(std::string_view name, bool is_set) {
  if (!is_set) return *this;
  const size_t index = operation.spec->field_index("flags");
  const tileir::FieldSpec& spec = operation.spec->fields[index];
  note(spec.since, name);
  std::get<uint64_t>(operation.fields[index]) |= uint64_t{1} << index_in(spec.flag_names, name);
  return *this;
}

Draft& Draft::region(tileir::Region region) {
  operation.regions.push_back(std::move(region));
  return *this;
}

bool Draft::has(std::string_view field) const {
  return std::ranges::any_of(operation.spec->fields, [&](const tileir::FieldSpec& spec) {
    return spec.name == field || contains(spec.flag_names, field);
  });
}

}  // namespace plumbline::compiler
