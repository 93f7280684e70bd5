#include "tileir/body_writer.h"

#include <algorithm>

#include "tileir/encoder.h"
#include "tileir/layout.h"

namespace plumbline::tileir {
namespace {

bool is_absent(const Field& value) {
  return std::holds_alternative<std::monostate>(value);
}

bool holds_default(const FieldSpec& field, const Field& value) {
  if (const auto* numbers = std::get_if<std::vector<int64_t>>(&value)) {
    return std::ranges::all_of(*numbers, [](int64_t number) { return number == 0; });
  }
  return is_absent(value) || std::get<uint64_t>(value) == field.default_value;
}

uint64_t presence_bits(const Operation& operation) {
  uint64_t bits = 0;
  for (size_t index = 0; index < operation.fields.size(); ++index) {
    const std::optional<unsigned> bit = operation.spec->fields[index].presence_bit;
    if (bit && !is_absent(operation.fields[index])) bits |= uint64_t{1} << *bit;
  }
  return bits;
}

size_t operand_count(const Field& value) {
  const auto* operands = std::get_if<std::vector<ValueId>>(&value);
  return operands != nullptr ? operands->size() : 0;
}

class BodyWriter {
 public:
  BodyWriter(const Module& module, const Function& function)
      : out_(module), function_(function), numbers_(function.value_types.items().size()) {}

  std::string write() && {
    define(function_.body.arguments);
    for (const Operation& operation : function_.body.operations) write_operation(operation);
    return out_.bytes();
  }

 private:
  void define(const std::vector<ValueId>& values) {
    for (const ValueId value : values) numbers_.at(static_cast<size_t>(value)) = next_number_++;
  }

  void write_types(const std::vector<ValueId>& values) {
    out_(values.size());
    for (const ValueId value : values) out_(function_.value_types[value]);
  }

  void write_operands(const Field& field) {
    for (const ValueId value : std::get<std::vector<ValueId>>(field)) {
      const std::optional<uint64_t> number = numbers_.at(static_cast<size_t>(value));
      if (!number) fail("a value is used before it is defined");
      out_(*number);
    }
  }

  void write_regions(const Operation& operation) {
    out_(operation.regions.size());
    for (const Region& region : operation.regions) {
      out_(region.size());
      for (const Block& block : region) {
        const uint64_t values_outside = next_number_;
        write_types(block.arguments);
        define(block.arguments);
        out_(block.operations.size());
        for (const Operation& inner : block.operations) write_operation(inner);
        next_number_ = values_outside;
      }
    }
  }

  void write_field(const Operation& operation, size_t index) {
    const FieldSpec& field = operation.spec->fields[index];
    const Field& value = operation.fields[index];
    switch (field.kind) {
      case FieldKind::kResult:  // Results are an operation's first fields.
        return out_(function_.value_types[operation.results.at(index)]);
      case FieldKind::kResults:
        return write_types(operation.results);
      case FieldKind::kFlags:
        return out_(std::get<uint64_t>(value) | presence_bits(operation));
      case FieldKind::kEnum:
        field.enumeration->require(std::get<uint64_t>(value), out_.version());
        return out_(std::get<uint64_t>(value));
      case FieldKind::kInt:
        return out_(std::get<uint64_t>(value));
      case FieldKind::kBool:
        return out_.byte(std::get<uint64_t>(value));
      case FieldKind::kString:
        return out_(std::get<StringId>(value));
      case FieldKind::kConstant:
        return out_(std::get<ConstantId>(value));
      case FieldKind::kI32s:
        return out_.list<int32_t>(std::get<std::vector<int64_t>>(value));
      case FieldKind::kBools:  // Left out, `inbounds` is false for each index.
        return out_.list<uint8_t>(
            is_absent(value) ? std::vector<int64_t>(operand_count(operation.field("index")))
                             : std::get<std::vector<int64_t>>(value));
      case FieldKind::kAttribute:
        return out_(std::get<Attribute>(value));
      case FieldKind::kArray:
      case FieldKind::kHints:
        return transfer_attribute(out_, std::get<Attribute>(value));
      case FieldKind::kCount: {
        size_t count = 0;
        for (const Field& other : operation.fields) count += operand_count(other);
        return out_(count);
      }
      case FieldKind::kOperands:
        out_(operand_count(value));
        return write_operands(value);
      case FieldKind::kOperand:
      case FieldKind::kRest:
        return write_operands(value);
      case FieldKind::kRegions:
        return write_regions(operation);
    }
  }

  void write_operation(const Operation& operation) {
    const OperationSpec& spec = *operation.spec;
    out_.require(spec.since, spec.name);
    if (spec.role == Role::kPrint && operation.results.empty() != (out_.version() < kV13_2)) {
      fail("{} has a result from bytecode 13.2 on, and none before", spec.name);
    }
    out_(spec.opcode);
    for (size_t index = 0; index < spec.fields.size(); ++index) {
      const FieldSpec& field = spec.fields[index];
      const Field& value = operation.fields.at(index);
      if (field.presence_bit && is_absent(value)) continue;
      if (field.since <= out_.version()) {
        write_field(operation, index);
      } else if (!holds_default(field, value) ||
                 (field.kind == FieldKind::kFlags && presence_bits(operation) != 0)) {
        out_.require(field.since, fmt::format("the {} of {}", field.name, spec.name));
      }
    }
    define(operation.results);
  }

  Encoder out_;
  const Function& function_;
  /// The file's number for each value.
  std::vector<std::optional<uint64_t>> numbers_;
  uint64_t next_number_ = 0;
};

}  // namespace

std::string write_body(const Module& module, const Function& function) {
  return BodyWriter(module, function).write();
}

}  // namespace plumbline::tileir
