#include "expand/values/operators.h"

#include <algorithm>
#include <utility>

#include "expand/builtins/matrices.h"
#include "expand/operations/arithmetic.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "expand/values/class.h"
#include "expand/values/strings.h"

namespace plumbline::compiler {
namespace {

[[noreturn]] void reject_operands(std::string_view symbol, const Value& left, const Value& right) {
  reject("'{}' does not take {} and {}", symbol, describe(left), describe(right));
}

Value joined(const Value& model, const Values& parts) {
  if (is_text(model)) return concatenate(parts);
  Values items;
  for (const Value& part : parts) {
    const Values& more = part.get<Group>().items();
    items.insert(items.end(), more.begin(), more.end());
    if (items.size() > kItemLimit) break;
  }
  return Group(model.get<Group>().kind(), std::move(items));
}

bool is_type(const Value& value) {
  return value.is<const Builtin*>() || value.is<Library>() || value.is<HostObject>() ||
         value.is<Class*>() || value.is_none();
}

bool are_alike_sequences(const Value& left, const Value& right) {
  return left.as_sequence() != nullptr && right.as(left.get<Group>().kind()) != nullptr;
}

Value scalar_comparison(Builder& builder, std::string_view symbol, const Value& left,
                        const Value& right) {
  return truth_of(builder, compare(builder, symbol, left, right));
}

Value equal(Builder& builder, const Value& left, const Value& right) {
  if (!are_alike_sequences(left, right)) {
    const bool is_comparable = left.is_constant() && right.is_constant();
    if (!is_comparable && !left.is_none() && !right.is_none()) reject_operands("==", left, right);
    return boolean(left == right);
  }
  const Values& first = left.get<Group>().items();
  const Values& second = right.get<Group>().items();
  Value all = boolean(first.size() == second.size());
  for (size_t index = 0; index < first.size() && known_truth(all) != false; ++index) {
    all = binary(builder, "&", all, scalar_comparison(builder, "==", first[index], second[index]));
  }
  return all;
}

Value is_member(Builder& builder, const Value& item, const Value& container) {
  if (item.is<std::string>() && container.is<std::string>()) {
    return boolean(container.get<std::string>().find(item.get<std::string>()) != std::string::npos);
  }
  Value any = boolean(false);
  for (const Value& member : items_of(container)) {
    any = binary(builder, "|", any, scalar_comparison(builder, "==", item, member));
    if (known_truth(any) == true) break;
  }
  return any;
}

/// For constant strings, tuples and lists.
bool is_ordered(Builder& builder, std::string_view symbol, const Value& left, const Value& right) {
  if (left.is<std::string>() && right.is<std::string>()) {
    const int order = left.get<std::string>().compare(right.get<std::string>());
    return fold_comparison(symbol, Integer{order}, Integer{0});
  }
  if (!are_alike_sequences(left, right) || !left.is_constant() || !right.is_constant()) {
    reject_operands(symbol, left, right);
  }
  const Values& first = left.get<Group>().items();
  const Values& second = right.get<Group>().items();
  for (size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
    if (known_truth(compare(builder, "!=", first[index], second[index])) == true) {
      return known_truth(compare(builder, symbol, first[index], second[index])) == true;
    }
  }
  return fold_comparison(symbol, Integer{first.size()}, Integer{second.size()});
}

Values items_of_range(const Group& range) {
  if (!std::ranges::all_of(range.items(), &Value::is_constant)) {
    reject("a range that is unrolled needs constant bounds");
  }
  const auto bound = [&](size_t index) { return to_integer(range[index].get<Number>().scalar); };
  Values items;
  for (Integer next = bound(0); bound(2) > 0 ? next < bound(1) : next > bound(1);
       next += bound(2)) {
    if (items.size() == kItemLimit)
      reject("a range that is unrolled may have {} items", kItemLimit);
    items.push_back(integer(next));
  }
  return items;
}

}  // namespace

Value apply_operator(Builder& builder, std::string_view symbol, const Value& left,
                     const Value& right) {
  if (left.is_numeric() && right.is_numeric()) {
    return symbol == "@" ? matrix_product(builder, left, right)
                         : binary(builder, symbol, left, right);
  }
  if (symbol == "+" && ((is_text(left) && is_text(right)) || are_alike_sequences(left, right))) {
    return joined(left, {left, right});
  }
  if (symbol == "|" && is_type(left) && is_type(right)) return HostObject{"a union of types"};
  const Value& repeated = left.is_numeric() ? right : left;
  const std::optional<int64_t> count = (left.is_numeric() ? left : right).as_integer();
  if (symbol != "*" || !count || (!is_text(repeated) && repeated.as_sequence() == nullptr)) {
    reject_operands(symbol, left, right);
  }
  if (std::cmp_greater(*count, kItemLimit)) reject("a value may hold {} items", kItemLimit);
  return joined(repeated, Values(std::max<int64_t>(*count, 0), repeated));
}

Value compare(Builder& builder, std::string_view symbol, const Value& left, const Value& right) {
  if (left.is<HostObject>() || right.is<HostObject>()) reject_operands(symbol, left, right);
  if (symbol.starts_with("is")) {
    const bool is_known =
        left.is_none() || right.is_none() || (left.is_constant() && right.is_constant());
    if (!is_known) reject_operands(symbol, left, right);
    return boolean((left == right) == (symbol == "is"));
  }
  if (symbol == "in") return is_member(builder, left, right);
  if (symbol == "not in") return unary(builder, "not", is_member(builder, left, right));
  if (left.is_numeric() && right.is_numeric()) return binary(builder, symbol, left, right);
  if (symbol == "==") return equal(builder, left, right);
  if (symbol == "!=") return unary(builder, "not", equal(builder, left, right));
  return boolean(is_ordered(builder, symbol, left, right));
}

Value truth_of(Builder& builder, const Value& value) {
  if (const auto* number = value.as<Number>()) {
    return Number{to_real(number->scalar) != 0, nullptr, number->origin};
  }
  if (value.is<Tile>() && shape_of(value).empty()) return convert(builder, value, dtype("bool"));
  if (value.is<Tile>() || value.is<HostObject>()) {
    reject("a condition is a scalar, not {}", describe(value));
  }
  if (const auto* text = value.as<std::string>()) return boolean(!text->empty());
  const auto* group = value.as<Group>();
  if (group != nullptr &&
      (group->kind() <= GroupKind::kDict || group->kind() == GroupKind::kRange)) {
    return boolean(!items_of(value).empty());
  }
  if (!value.is_constant()) reject("a condition is a scalar, not {}", describe(value));
  return boolean(!value.is_none());
}

std::optional<bool> known_truth(const Value& truth) {
  const auto* number = truth.as<Number>();
  return number != nullptr ? std::optional(to_real(number->scalar) != 0) : std::nullopt;
}

Values items_of(const Value& iterable) {
  if (const Group* sequence = iterable.as_sequence()) return sequence->items();
  if (const Group* unrolled = iterable.as(GroupKind::kUnrolled)) return unrolled->items();
  if (const Group* range = iterable.as(GroupKind::kRange)) return items_of_range(*range);
  if (const auto* type = iterable.as<Class*>(); type != nullptr && (*type)->is_enumeration()) {
    Values members;
    while (members.size() < (*type)->members.size())
      members.emplace_back(Enumerator{*type, members.size()});
    return members;
  }
  const Group* dictionary = iterable.as(GroupKind::kDict);
  if (dictionary == nullptr) reject("cannot iterate over {} at compile time", describe(iterable));
  Values keys;
  for (const Value& entry : dictionary->items()) keys.push_back(entry.get<Group>()[0]);
  return keys;
}

}  // namespace plumbline::compiler
