#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "expand/operations/tables.h"
#include "expand/values/scalar.h"
#include "passes/passes.h"
#include "passes/traits.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using tileir::Operation;

/// The operations that cannot fail, and whose result the host computes bit for bit.
constexpr auto kArithmetic =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"addi", "+"},
                                                                  {"subi", "-"},
                                                                  {"muli", "*"},
                                                                  {"andi", "&"},
                                                                  {"ori", "|"},
                                                                  {"xori", "^"},
                                                                  {"mini", "min"},
                                                                  {"maxi", "max"},
                                                                  {"addf", "+"},
                                                                  {"subf", "-"},
                                                                  {"mulf", "*"}});
/// Each element of the result is an element of the operand, converted.
constexpr auto kConversions =
    std::to_array<std::string_view>({"reshape", "broadcast", "permute", "exti", "trunci", "ftof"});
/// By Tile IR's predicate.
constexpr auto kComparisons = std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">="});

uint64_t setting(const Operation& operation, std::string_view name, uint64_t otherwise) {
  for (size_t index = 0; index < operation.fields.size(); ++index) {
    if (operation.spec->fields[index].name == name)
      return std::get<uint64_t>(operation.fields[index]);
  }
  return otherwise;
}

class Folder {
 public:
  explicit Folder(Program& program)
      : module_(program.module),
        kernel_(program.kernel()),
        tables_(program.module),
        known_(kernel_.value_types.items().size()) {}

  void visit(Operation& operation) {
    if (!is_movable(operation) || operation.results.size() != 1) return;
    const tileir::ValueId result = operation.results[0];
    const DType* type = dtype_of(result, true);
    if (type == nullptr) return;
    if (operation.spec->name == "constant") {
      if (const std::optional<Constant> value =
              tileir::uniform_value(module_, kernel_, operation)) {
        const auto* real = std::get_if<double>(&value->value);
        known_[index_of(result)] =
            real != nullptr ? Scalar(*real) : Integer{std::get<int64_t>(value->value)};
      }
    } else if (const std::optional<Scalar> value = evaluate(operation)) {
      known_[index_of(result)] = convert(*value, type);
      Draft constant("constant");
      constant.set("value", tables_.constant(type->kind, std::array{bit_pattern(*value, type)}));
      // In place, so the result and the location stay.
      operation.spec = constant.operation.spec;
      operation.fields = std::move(constant.operation.fields);
    }
  }

 private:
  /// Null for a dtype without arithmetic.
  const DType* dtype_of(tileir::ValueId value, bool is_signed) const {
    const tileir::TypeKind kind =
        module_.types[module_.types[kernel_.value_types[value]].element].kind;
    for (const DType& each : dtypes()) {
      const bool has_sign = !each.is_integer() || each.is_signed == is_signed;
      if (each.kind == kind && has_sign && each.category <= Category::kFloat) return &each;
    }
    return nullptr;
  }

  std::optional<Scalar> evaluate(const Operation& operation) const {
    const bool is_signed = setting(operation, "signedness", 1) != 0;
    std::vector<Scalar> operands;
    bool is_known =
        setting(operation, "flags", 0) == 0 && setting(operation, "rounding_mode", 0) == 0;
    for_each_operand(operation, [&](tileir::ValueId operand) {
      const std::optional<Scalar>& value = known_[index_of(operand)];
      is_known = is_known && value && std::isfinite(to_real(*value));
      if (is_known && value) operands.push_back(convert(*value, dtype_of(operand, is_signed)));
    });
    if (!is_known) return std::nullopt;

    const std::string_view name = operation.spec->name;
    if (contains(kConversions, name)) return operands[0];
    if (name == "select") return operands[to_real(operands[0]) != 0 ? 1 : 2];
    if (name == "cmpi" || name == "cmpf") {
      return fold_comparison(kComparisons.at(setting(operation, "comparison_predicate", 0)),
                             operands[0], operands[1]);
    }
    for (const auto& [folded, symbol] : kArithmetic) {
      if (folded == name) return fold(symbol, operands[0], operands[1], true);
    }
    return std::nullopt;
  }

  const tileir::Module& module_;
  const tileir::Function& kernel_;
  Tables tables_;
  /// By value: what every element is.
  std::vector<std::optional<Scalar>> known_;
};

}  // namespace

void fold_constants(Program& program) {
  Folder folder(program);
  tileir::walk(program.kernel().body, [&](Operation& operation) { folder.visit(operation); });
}

}  // namespace plumbline::compiler
