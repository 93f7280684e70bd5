#include "expand/expressions.h"

#include <algorithm>

#include "expand/flow/branches.h"
#include "expand/flow/calls.h"
#include "expand/flow/closures.h"
#include "expand/flow/statements.h"
#include "expand/names/lookup.h"
#include "expand/rejection.h"
#include "expand/values/object_operators.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"
#include "expand/values/strings.h"

namespace plumbline::compiler {
namespace {

using enum NodeKind;

Value literal_value(const LiteralValue& literal) {
  if (const auto* truth = std::get_if<bool>(&literal)) return boolean(*truth);
  if (const auto* whole = std::get_if<Integer>(&literal)) return integer(*whole);
  if (const auto* real = std::get_if<double>(&literal)) return Number{*real};
  if (const auto* text = std::get_if<std::string>(&literal)) return *text;
  if (const auto* other = std::get_if<UnsupportedLiteral>(&literal)) {
    reject("{} is not supported", other->phrase);
  }
  return std::holds_alternative<NoneLiteral>(literal) ? Value() : EllipsisLiteral{};
}

/// In a kernel the result is a boolean. In plain Python it is one of the operands.
Value evaluate_logical(Expansion& state, const ast::Logical& chain, size_t first) {
  const bool is_and = chain.word == "and";
  for (size_t index = first;; ++index) {
    const Node& operand = *chain.operands[index];
    Value value = state.active->is_static ? evaluate(state, operand) : condition(state, operand);
    if (index + 1 == chain.operands.size()) return value;
    const Value truth = test_truth(state, value);
    if (known_truth(truth) == is_and) continue;
    const std::function<Value()> rest = [&] { return evaluate_logical(state, chain, index + 1); };
    const std::function<Value()> settled = [&] { return value; };
    return choose(state, truth, is_and ? rest : settled, is_and ? settled : rest);
  }
}

Value evaluate_comparison(Expansion& state, const Value& left, std::span<const Node* const> rest) {
  const auto& comparator = rest.front()->get<ast::Unary>();
  const Value right = evaluate(state, *comparator.operand);
  state.step_over(right);
  Value result = compare_objects(state, comparator.symbol, left, right);
  if (rest.size() == 1) return result;
  return state.nested([&] {
    return choose(
        state, test_truth(state, result),
        [&] { return evaluate_comparison(state, right, rest.subspan(1)); }, [&] { return result; });
  });
}

Value evaluate_replacement(Expansion& state, const ast::Replacement& field) {
  Value value = evaluate(state, *field.value);
  if (!field.conversion.empty() || holds_object(value))
    value = text_of(state, value, !field.conversion.empty() && field.conversion != "s");
  const Value specification =
      field.specification != nullptr ? evaluate(state, *field.specification) : std::string();
  if (!specification.is<std::string>()) reject("a format specification is a constant");
  return to_formatted(value, specification.get<std::string>());
}

/// Adds the entries of a pair: one, or after `**` those of a dict.
void add_entries(Expansion& state, const Node& node, Values& entries) {
  const auto [key, value] = node.get<ast::Pair>();
  if (key != nullptr)
    return entries.push_back(tuple({evaluate(state, *key), evaluate(state, *value)}));
  const Value spread = evaluate(state, *value);
  const Group* dictionary = spread.as(GroupKind::kDict);
  if (dictionary == nullptr) reject("'**' takes a dict, not {}", describe(spread));
  entries.insert(entries.end(), dictionary->items().begin(), dictionary->items().end());
}

void comprehend(Expansion& state, const Node& item, std::span<const Node* const> clauses,
                Values& items) {
  if (clauses.empty())
    return item.kind == kPair ? add_entries(state, item, items)
                              : items.push_back(evaluate(state, item));
  const auto& clause = clauses.front()->get<ast::Clause>();
  const Value source = evaluate(state, *clause.iterable);
  if (!state.active->is_static && source.as(GroupKind::kUnrolled) == nullptr) {
    reject("a generator expression in a kernel iterates over ct.static_iter(...)");
  }
  const auto holds = [&](const Node* test) {
    const std::optional<bool> truth = known_truth(condition(state, *test));
    if (!truth) reject("the condition of a generator expression is a constant");
    return *truth;
  };
  for (const Value& each : items_of(source)) {
    state.nested([&] {
      assign(state, *clause.target, each);
      if (std::ranges::all_of(clause.conditions, holds))
        comprehend(state, item, clauses.subspan(1), items);
      return true;
    });
  }
}

/// What stands between the brackets of a display or a comprehension.
Values contents_of(Expansion& state, const Node& node) {
  Values items;
  if (const auto* comprehension = node.as<ast::Comprehension>()) {
    Scope* const outer = state.active->scope;
    state.active->scope = &state.new_scope(outer, outer->module);
    comprehend(state, *comprehension->item, comprehension->clauses, items);
    state.active->scope = outer;
    return items;
  }
  if (node.kind != kDict) return evaluate_items(state, node.get<ast::Items>().items);
  for (const Node* pair : node.get<ast::Items>().items) add_entries(state, *pair, items);
  return items;
}

Value evaluate_unchecked(Expansion& state, const Node& node) {
  const auto value_of = [&](const Node* part) { return evaluate_or_none(state, part); };
  switch (node.kind) {
    case kConstant:
      return literal_value(node.get<ast::Constant>().literal);
    case kName:
      return look_up(state, node.get<ast::Name>().name);
    case kAttribute: {
      const auto& [object, name] = node.get<ast::Attribute>();
      return get_attribute(state, value_of(object), name);
    }
    case kCall:
      return evaluate_call(state, node.get<ast::Call>());
    case kLambda:
      return make_closure(state, node);
    case kBoolOp:
      return evaluate_logical(state, node.get<ast::Logical>(), 0);
    case kCompare: {
      const auto& [left, comparators] = node.get<ast::Compare>();
      return evaluate_comparison(state, value_of(left), comparators);
    }
    case kBinOp: {
      const auto& [left, symbol, right] = node.get<ast::Binary>();
      const Value first = value_of(left);
      return apply_binary(state, symbol, first, value_of(right));
    }
    case kSubscript: {
      const auto [object, index] = node.get<ast::Subscript>();
      const Value indexed = value_of(object);
      return get_item(state, indexed, value_of(index));
    }
    case kUnaryOp: {
      const auto& [symbol, operand] = node.get<ast::Unary>();
      return apply_unary(state, symbol, value_of(operand));
    }
    case kIfExp: {
      const auto& choice = node.get<ast::Conditional>();
      return choose(
          state, condition(state, *choice.test), [&] { return value_of(choice.body); },
          [&] { return value_of(choice.otherwise); });
    }
    case kJoinedStr:
      return concatenate(contents_of(state, node));
    case kFormattedValue:
      return evaluate_replacement(state, node.get<ast::Replacement>());
    case kSlice: {
      const auto [start, stop, step] = node.get<ast::Slice>();
      return Group(GroupKind::kSlice, {value_of(start), value_of(stop), value_of(step)});
    }
    case kTuple:
      return tuple(contents_of(state, node));
    case kGeneratorExp:
      return Group(GroupKind::kUnrolled, contents_of(state, node));
    case kList:
    case kListComp:
      state.require_static(node);
      return Group(GroupKind::kList, contents_of(state, node));
    case kDict:
    case kDictComp:
      state.require_static(node);
      return dictionary_of(contents_of(state, node));
    case kYield:
      reject(
          "'yield' is supported once in a function with @contextmanager, outside any branch or "
          "loop");
    default:
      reject("{} is not supported", info_of(node.kind).phrase);
  }
}

}  // namespace

Value evaluate(Expansion& state, const Node& node) {
  return state.frames.at(node.span, [&] {
    Value value = state.nested([&] { return evaluate_unchecked(state, node); });
    if (node.kind != kName) state.step_over(value);
    if (const auto* unusable = value.as<Unusable>()) reject("{}", unusable->reason);
    // A number that has no origin yet was written, computed or fetched from a module here.
    if (auto* number = std::get_if<Number>(&value);
        number != nullptr && !number->origin.is_known()) {
      number->origin = state.frames.origin();
    }
    return value;
  });
}

Value evaluate_or_none(Expansion& state, const Node* node) {
  return node != nullptr ? evaluate(state, *node) : Value();
}

void evaluate_and_drop(Expansion& state, const Node& node) {
  state.frames.at(node.span, [&] { return evaluate_unchecked(state, node); });
}

Values evaluate_items(Expansion& state, std::span<const Node* const> nodes) {
  Values items;
  for (const Node* node : nodes) {
    if (node->kind != kStarred) {
      items.push_back(evaluate(state, *node));
      continue;
    }
    const Value spread = evaluate(state, *node->get<ast::Wrapper>().value);
    for (Value& item : state.frames.at(node->span, [&] { return items_of(spread); })) {
      items.push_back(std::move(item));
    }
  }
  return items;
}

Value condition(Expansion& state, const Node& node) {
  const Value value = evaluate(state, node);
  return state.frames.at(node.span, [&] {
    Value truth = test_truth(state, value);
    if (state.active->is_static && !known_truth(truth)) {
      reject("a condition that is evaluated at compile time cannot be {}", describe(value));
    }
    return truth;
  });
}

Value evaluate_on_host(Expansion& state, const SourceFile& file, Scope& outer,
                       const Node& expression) {
  Activation activation{.scope = &state.new_scope(&outer, outer.module), .is_static = true};
  state.frames.enter_host(file, expression.span);
  Value value = state.activate(activation, [&] { return evaluate(state, expression); });
  state.frames.leave();
  return value;
}

}  // namespace plumbline::compiler
