#include "expand/values/object_operators.h"

#include <algorithm>
#include <array>

#include "expand/operations/arithmetic.h"
#include "expand/rejection.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"

namespace plumbline::compiler {
namespace {

/// A symbol, the method that it calls, and the one that it calls on its right operand.
struct SpecialMethod {
  std::string_view symbol;
  std::string_view name;
  std::string_view reflected;
};

constexpr auto kSpecialMethods = std::to_array<SpecialMethod>({
    {"+", "__add__", "__radd__"},         {"-", "__sub__", "__rsub__"},
    {"*", "__mul__", "__rmul__"},         {"@", "__matmul__", "__rmatmul__"},
    {"/", "__truediv__", "__rtruediv__"}, {"//", "__floordiv__", "__rfloordiv__"},
    {"%", "__mod__", "__rmod__"},         {"**", "__pow__", "__rpow__"},
    {"<<", "__lshift__", "__rlshift__"},  {">>", "__rshift__", "__rrshift__"},
    {"&", "__and__", "__rand__"},         {"^", "__xor__", "__rxor__"},
    {"|", "__or__", "__ror__"},           {"==", "__eq__", "__eq__"},
    {"!=", "__ne__", "__ne__"},           {"<", "__lt__", "__gt__"},
    {"<=", "__le__", "__ge__"},           {">", "__gt__", "__lt__"},
    {">=", "__ge__", "__le__"},
});

/// Nothing unless a class of either operand has the operator.
std::optional<Value> call_operator(Expansion& state, std::string_view symbol, const Value& left,
                                   const Value& right) {
  const auto* method = std::ranges::find(kSpecialMethods, symbol, &SpecialMethod::symbol);
  if (method == kSpecialMethods.end()) return std::nullopt;
  const std::optional<Value> result = call_special(state, left, method->name, {right});
  return result ? result : call_special(state, right, method->reflected, {left});
}

/// Item by item, where the first two that differ decide.
Value compare_items(Expansion& state, std::string_view symbol, const Values& left,
                    const Values& right) {
  if (symbol == "==" && left.size() != right.size()) return boolean(false);
  Value result = boolean(fold_comparison(symbol, Integer{left.size()}, Integer{right.size()}));
  for (size_t rest = std::min(left.size(), right.size()); rest > 0; --rest) {
    const auto holds = [&](std::string_view test) {
      return test_truth(state, compare_objects(state, test, left[rest - 1], right[rest - 1]));
    };
    const Value is_equal = holds("==");
    if (known_truth(is_equal) == true) continue;
    result = binary(state.builder, "&", is_equal, result);
    if (symbol != "==") result = binary(state.builder, "|", holds(symbol.substr(0, 1)), result);
  }
  return result;
}

Values compared_fields(const Group& instance) {
  Values values;
  const std::vector<Field>& fields = class_of_instance(instance).fields;
  for (size_t index = 0; index < fields.size(); ++index) {
    if (fields[index].is_compared) values.push_back(instance[index + 1]);
  }
  return values;
}

/// What Python and `@dataclass` provide. `symbol` is not "!=".
Value compare_by_default(Expansion& state, std::string_view symbol, const Value& left,
                         const Value& right) {
  const Group* first = left.as_sequence();
  if (first != nullptr && right.as(first->kind()) != nullptr)
    return compare_items(state, symbol, first->items(), right.get<Group>().items());
  first = left.as(GroupKind::kInstance);
  const Group* second = right.as(GroupKind::kInstance);
  if (first == nullptr && second == nullptr)
    return compare(state.builder, symbol, as_plain(left), as_plain(right));
  const bool have_one_class = first != nullptr && second != nullptr && (*first)[0] == (*second)[0];
  if (!have_one_class && symbol == "==") return boolean(false);
  if (!have_one_class || !(symbol == "==" ? class_of_instance(*first).has_equality
                                          : class_of_instance(*first).has_order))
    reject("'{}' does not take {} and {}", symbol, describe(left), describe(right));
  return compare_items(state, symbol, compared_fields(*first), compared_fields(*second));
}

Value is_among_objects(Expansion& state, const Value& item, const Value& container) {
  if (const std::optional<Value> own = call_special(state, container, "__contains__", {item}))
    return test_truth(state, *own);
  Value any = boolean(false);
  for (const Value& member : items_of(container))
    any = binary(state.builder, "|", any,
                 test_truth(state, compare_objects(state, "==", item, member)));
  return any;
}

}  // namespace

Value test_truth(Expansion& state, const Value& value) {
  std::optional<Value> own = call_special(state, value, "__bool__", {});
  if (!own) own = call_special(state, value, "__len__", {});
  if (!own && value.as(GroupKind::kInstance) != nullptr) return boolean(true);
  return truth_of(state.builder, own ? *own : as_plain(value));
}

Value apply_unary(Expansion& state, std::string_view symbol, const Value& operand) {
  if (symbol == "not" && !operand.is<Tile>()) {
    const Value truth = test_truth(state, operand);
    return truth.is<Tile>() ? unary(state.builder, symbol, truth)
                            : boolean(known_truth(truth) == false);
  }
  const std::string_view sign = symbol == "-" ? "__neg__" : "__pos__";
  if (std::optional<Value> own =
          call_special(state, operand, symbol == "~" ? "__invert__" : sign, {}))
    return std::move(*own);
  return unary(state.builder, symbol, as_plain(operand));
}

Value apply_binary(Expansion& state, std::string_view symbol, const Value& left,
                   const Value& right) {
  if (std::optional<Value> own = call_operator(state, symbol, left, right)) return std::move(*own);
  const auto operand = [](const Value& value) {
    return value.is<Enumerator>() ? as_plain(value) : value;
  };
  return apply_operator(state.builder, symbol, operand(left), operand(right));
}

Value compare_objects(Expansion& state, std::string_view symbol, const Value& left,
                      const Value& right) {
  if (symbol.starts_with("is") || (!holds_object(left) && !holds_object(right)) ||
      left.is<HostObject>() || right.is<HostObject>())
    return compare(state.builder, symbol, left, right);
  if (symbol == "in") return is_among_objects(state, left, right);
  if (symbol == "not in") return apply_unary(state, "not", is_among_objects(state, left, right));
  if (std::optional<Value> own = call_operator(state, symbol, left, right)) return std::move(*own);
  if (symbol == "!=") return apply_unary(state, "not", compare_objects(state, "==", left, right));
  return compare_by_default(state, symbol, left, right);
}

}  // namespace plumbline::compiler
