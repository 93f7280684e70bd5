#include "tileir/body_reader.h"

#include "tileir/decoder.h"
#include "tileir/layout.h"

namespace plumbline::tileir {
namespace {

class BodyReader {
 public:
  BodyReader(std::string_view bytes, const Module& module, Function& function)
      : in_(bytes, module), module_(module), function_(function) {}

  void read() {
    function_.body.arguments = define(module_.types[function_.signature].parameters);
    while (!in_.at_end()) function_.body.operations.push_back(read_operation());
    require_terminator(function_.body);
  }

 private:
  /// What one field of an operation tells the later ones.
  struct Progress {
    std::vector<TypeId> result_types;
    uint64_t flags = 0;
    uint64_t operands_left = 0;
  };

  std::vector<ValueId> define(const std::vector<TypeId>& types) {
    std::vector<ValueId> values;
    for (const TypeId type : types) {
      values.push_back(function_.value_types.add(module_.types.id(static_cast<uint64_t>(type))));
      in_scope_.push_back(values.back());
    }
    return values;
  }

  std::vector<ValueId> read_operands(uint64_t count) {
    std::vector<ValueId> operands;
    for (; count > 0; --count) {
      const uint64_t number = in_.uleb();
      if (number >= in_scope_.size()) fail("value {} is used before it is defined", number);
      operands.push_back(in_scope_[number]);
    }
    return operands;
  }

  static void require_terminator(const Block& block) {
    if (block.operations.empty() || block.operations.back().spec->role != Role::kTerminator) {
      fail("a block does not end with a terminator");
    }
  }

  Block read_block() {
    if (++depth_ > kNestingLimit) fail("regions nest deeper than the limit of {}", kNestingLimit);
    const size_t values_outside = in_scope_.size();
    std::vector<TypeId> argument_types;
    in_.each(argument_types);
    Block block{.arguments = define(argument_types)};
    for (size_t left = in_.count(); left > 0; --left) block.operations.push_back(read_operation());
    require_terminator(block);
    in_scope_.resize(values_outside);
    --depth_;
    return block;
  }

  static void require_count(const FieldSpec& field, size_t count, const Operation& operation) {
    if (field.fixed_count && count != *field.fixed_count) {
      fail("{} has {} results or regions, not {}", operation.spec->name, count, *field.fixed_count);
    }
  }

  template <typename Value>
  Value read_value() {
    Value value{};
    in_(value);
    return value;
  }

  template <typename Stored>
  std::vector<int64_t> read_list() {
    std::vector<int64_t> numbers;
    in_.list<Stored>(numbers);
    return numbers;
  }

  Attribute read_untagged(AttributeKind kind) {
    Attribute attribute{.kind = kind};
    transfer_attribute(in_, attribute);
    return attribute;
  }

  Field read_field(const FieldSpec& field, Operation& operation, Progress& progress) {
    switch (field.kind) {
      case FieldKind::kResult:
        in_(progress.result_types.emplace_back());
        break;
      case FieldKind::kResults:
        in_.each(progress.result_types);
        require_count(field, progress.result_types.size(), operation);
        break;
      case FieldKind::kFlags:
        progress.flags = in_.uleb();
        if (progress.flags >> field.flag_names.size() != 0) {
          fail("{} has unknown flags {:#x}", operation.spec->name, progress.flags);
        }
        return progress.flags & ~field.presence_mask;
      case FieldKind::kEnum: {
        const uint64_t value = in_.uleb();
        field.enumeration->require(value, module_.version);
        return value;
      }
      case FieldKind::kInt:
        return in_.uleb();
      case FieldKind::kBool:
        return uint64_t{in_.byte()};
      case FieldKind::kString:
        return read_value<StringId>();
      case FieldKind::kConstant:
        return read_value<ConstantId>();
      case FieldKind::kI32s:
        return read_list<int32_t>();
      case FieldKind::kBools:
        return read_list<uint8_t>();
      case FieldKind::kAttribute:
        return read_value<Attribute>();
      case FieldKind::kArray:
        return read_untagged(AttributeKind::kArray);
      case FieldKind::kHints:
        return read_untagged(AttributeKind::kHints);
      case FieldKind::kCount:
        progress.operands_left = in_.count();
        break;
      case FieldKind::kOperand:
        --progress.operands_left;
        return read_operands(1);
      case FieldKind::kOperands:
        return read_operands(in_.count());
      case FieldKind::kRest:
        if (progress.operands_left > in_.remaining()) {
          fail("{} has a wrong count of operands", operation.spec->name);
        }
        return read_operands(progress.operands_left);
      case FieldKind::kRegions:
        read_regions(field, operation);
        break;
    }
    return {};
  }

  void read_regions(const FieldSpec& field, Operation& operation) {
    const size_t count = in_.count();
    require_count(field, count, operation);
    operation.regions.resize(count);
    for (Region& region : operation.regions) {
      const size_t blocks = in_.count();
      if (blocks > 1) fail("a region of {} has {} blocks", operation.spec->name, blocks);
      if (blocks == 1) region.push_back(read_block());
    }
  }

  Operation read_operation() {
    const uint64_t opcode = in_.uleb();
    Operation operation{.spec = find_operation(opcode)};
    if (operation.spec == nullptr || operation.spec->since > module_.version) {
      fail("bytecode {} has no operation with opcode {}", module_.version.text(), opcode);
    }
    Progress progress;
    operation.fields.reserve(operation.spec->fields.size());
    for (const FieldSpec& field : operation.spec->fields) {
      Field& value = operation.fields.emplace_back();
      if (field.presence_bit && ((progress.flags >> *field.presence_bit) & 1) == 0) continue;
      if (field.since <= module_.version) {
        value = read_field(field, operation, progress);
      } else if (field.kind != FieldKind::kBools) {
        value = field.default_value;
      }
    }
    // Results are numbered after the values inside the regions have gone out of scope.
    operation.results = define(progress.result_types);
    return operation;
  }

  Decoder in_;
  const Module& module_;
  Function& function_;
  /// By the file's value number.
  std::vector<ValueId> in_scope_;
  unsigned depth_ = 0;
};

}  // namespace

void read_body(std::string_view bytes, const Module& module, Function& function) {
  BodyReader(bytes, module, function).read();
}

}  // namespace plumbline::tileir
