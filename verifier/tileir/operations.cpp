#include "tileir/operations.h"

#include <algorithm>
#include <array>
#include <string>

#include "support/error.h"
#include "support/text.h"
#include "tileir/operation_table.h"

namespace plumbline::tileir {
namespace {

constexpr std::array<std::string_view, 18> kFieldKindNames = {
    "result", "results",  "flags",    "enum",  "int",       "bool",
    "string", "constant", "i32s",     "bools", "attribute", "array",
    "hints",  "operand",  "operands", "count", "rest",      "regions"};

template <typename Names>
unsigned position_of(std::string_view name, const Names& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("the operation table uses the unknown name '{}'", name);
  return static_cast<unsigned>(found - names.begin());
}

uint8_t small_number(std::string_view digits) {
  return static_cast<uint8_t>(std::stoi(std::string(digits)));
}

FieldSpec parse_kind(std::string_view word) {
  const std::vector<std::string_view> parts = split(word, '(');
  FieldSpec field{.kind = static_cast<FieldKind>(position_of(parts[0], kFieldKindNames))};
  if (field.kind == FieldKind::kFlags) field.name = parts[0];
  if (parts.size() == 1) return field;
  const std::string_view argument = parts[1].substr(0, parts[1].size() - 1);
  if (field.kind == FieldKind::kFlags) {
    field.flag_names = split(argument, ',');
  } else if (field.kind == FieldKind::kEnum) {
    field.enumeration = &enumeration(argument);
  } else {
    field.fixed_count = small_number(argument);
  }
  return field;
}

void add_field(OperationSpec& spec, std::string_view notation) {
  const std::vector<std::string_view> words = split(notation, ' ');
  FieldSpec field = parse_kind(words.front());
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (word.starts_with('@')) {
      const std::vector<std::string_view> numbers = split(word.substr(1), '.');
      field.since = {small_number(numbers[0]), small_number(numbers[1])};
    } else if (word.starts_with('=') && field.enumeration != nullptr) {
      field.default_value = position_of(word.substr(1), field.enumeration->values);
    } else if (word.ends_with('?')) {
      field.name = word.substr(0, word.size() - 1);
      FieldSpec& flags = spec.fields[spec.field_index("flags")];
      const unsigned bit = position_of(field.name, flags.flag_names);
      field.presence_bit = bit;
      flags.presence_mask |= uint64_t{1} << bit;
    } else {
      field.name = word;
    }
  }
  spec.fields.push_back(std::move(field));
}

std::vector<OperationSpec> parse_table() {
  std::vector<OperationSpec> specs;
  for (const OperationRow& row : operation_rows()) {
    specs.push_back({row.opcode, row.name, row.since, row.role});
    for (const std::string_view field : split(row.fields, ';'))
      add_field(specs.back(), trim(field));
  }
  return specs;
}

}  // namespace

void EnumSpec::require(uint64_t value, Version version) const {
  if (value >= values.size() || (value >= first_extension && version < extended_in)) {
    fail("bytecode {} has no {} value {}", version.text(), name, value);
  }
}

size_t OperationSpec::field_index(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &FieldSpec::name);
  if (found == fields.end()) fail("{} has no field '{}'", name, field_name);
  return found - fields.begin();
}

std::span<const OperationSpec> operations() {
  static const std::vector<OperationSpec> all = parse_table();
  return all;
}

const OperationSpec* find_operation(uint64_t opcode) {
  const std::span<const OperationSpec> all = operations();
  const auto found = std::ranges::lower_bound(all, opcode, {}, &OperationSpec::opcode);
  return found != all.end() && found->opcode == opcode ? &*found : nullptr;
}

const OperationSpec* find_operation(std::string_view name) {
  for (const OperationRow& row : operation_rows()) {
    if (row.name == name || (!name.empty() && row.former_name == name)) {
      return find_operation(row.opcode);
    }
  }
  return nullptr;
}

const EnumSpec& enumeration(std::string_view name) {
  const std::span<const EnumSpec> all = enumerations();
  const auto found = std::ranges::find(all, name, &EnumSpec::name);
  if (found == all.end()) fail("the operation table has no enum '{}'", name);
  return *found;
}

}  // namespace plumbline::tileir
