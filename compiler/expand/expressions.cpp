#include <algorithm>

#include "expand/arithmetic.h"
#include "expand/expander.h"
#include "expand/members.h"
#include "expand/operators.h"
#include "expand/rejection.h"
#include "expand/strings.h"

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

/// A later entry replaces an earlier one with its key.
Value dictionary_of(const Values& entries) {
  Values distinct;
  for (const Value& entry : entries) {
    const Value& key = entry.get<Group>()[0];
    if (!key.is_constant()) reject("a key of a dict is a constant, not {}", describe(key));
    const auto same = std::ranges::find_if(
        distinct, [&](const Value& other) { return other.get<Group>()[0] == key; });
    (same != distinct.end() ? *same : distinct.emplace_back()) = entry;
  }
  return Group(GroupKind::kDict, std::move(distinct));
}

}  // namespace

Value Expander::evaluate(const Node& node) {
  return frames_.at(node.span, [&] {
    ++depth_;
    step();
    Value value = evaluate_unchecked(node);
    --depth_;
    if (node.kind != kName) step_over(value);
    if (const auto* unusable = value.as<Unusable>()) reject("{}", unusable->reason);
    // A number that has no origin yet was written, computed or fetched from a module here.
    if (auto* number = std::get_if<Number>(&value);
        number != nullptr && !number->origin.is_known()) {
      number->origin = frames_.origin();
    }
    return value;
  });
}

Value Expander::evaluate_unchecked(const Node& node) {
  switch (node.kind) {
    case kConstant:
      return literal_value(node.literal);
    case kName:
      return look_up(node.text);
    case kAttribute:
      return member(evaluate(*node.children[0]), node.text);
    case kCall:
      return evaluate_call(node);
    case kLambda:
      return make_closure(node);
    case kBoolOp:
      return evaluate_logical(node, 0);
    case kCompare:
      return evaluate_comparison(node, evaluate(*node.children[0]), 1);
    case kBinOp:
    case kSubscript: {
      const Value left = evaluate(*node.children[0]);
      const Value right = evaluate(*node.children[1]);
      return node.kind == kBinOp ? apply_operator(builder_, node.text, left, right)
                                 : subscript(builder_, left, right);
    }
    case kUnaryOp: {
      const Value operand = evaluate(*node.children[0]);
      const bool needs_truth = node.text == "not" && !operand.is<Tile>();
      return needs_truth ? boolean(known_truth(truth_of(builder_, operand)) == false)
                         : unary(builder_, node.text, operand);
    }
    case kIfExp:
      return choose(
          condition(*node.children[0]), [&] { return evaluate(*node.children[1]); },
          [&] { return evaluate(*node.children[2]); });
    case kJoinedStr:
      return concatenate(evaluate_items(node.children));
    case kFormattedValue:
      return evaluate_field(node);
    case kSlice:
      return Group(GroupKind::kSlice,
                   {evaluate_or_none(node.children[0]), evaluate_or_none(node.children[1]),
                    evaluate_or_none(node.children[2])});
    default:
      return evaluate_display(node);
  }
}

Value Expander::evaluate_static(const Node& node) {
  const bool was_static = std::exchange(active_->is_static, true);
  Value value = evaluate(node);
  active_->is_static = was_static;
  return value;
}

Value Expander::condition(const Node& node) {
  const Value value = evaluate(node);
  return frames_.at(node.span, [&] {
    Value truth = truth_of(builder_, value);
    if (active_->is_static && !known_truth(truth)) {
      reject("a condition that is evaluated at compile time cannot be {}", describe(value));
    }
    return truth;
  });
}

Values Expander::evaluate_items(Nodes nodes) {
  Values items;
  for (const Node* node : nodes) {
    if (node->kind != kStarred) {
      items.push_back(evaluate(*node));
      continue;
    }
    const Value spread = evaluate(*node->children[0]);
    for (Value& item : frames_.at(node->span, [&] { return items_of(spread); })) {
      items.push_back(std::move(item));
    }
  }
  return items;
}

/// In a kernel the result is a boolean. In plain Python it is one of the operands.
Value Expander::evaluate_logical(const Node& node, size_t first) {
  const bool is_and = node.text == "and";
  for (size_t index = first;; ++index) {
    const Node& operand = *node.children[index];
    Value value = active_->is_static ? evaluate(operand) : condition(operand);
    if (index + 1 == node.children.size()) return value;
    const Value truth = truth_of(builder_, value);
    if (known_truth(truth) == is_and) continue;
    const std::function<Value()> rest = [&] { return evaluate_logical(node, index + 1); };
    const std::function<Value()> settled = [&] { return value; };
    return choose(truth, is_and ? rest : settled, is_and ? settled : rest);
  }
}

Value Expander::evaluate_comparison(const Node& node, const Value& left, size_t next) {
  const Node& comparator = *node.children[next];
  const Value right = evaluate(*comparator.children[0]);
  step_over(right);
  Value result = compare(builder_, comparator.text, left, right);
  if (next + 1 == node.children.size()) return result;
  ++depth_;
  result = choose(
      truth_of(builder_, result), [&] { return evaluate_comparison(node, right, next + 1); },
      [&] { return result; });
  --depth_;
  return result;
}

Value Expander::choose(const Value& truth, const std::function<Value()>& if_true,
                       const std::function<Value()>& if_false) {
  return branch(truth, {}, if_true, if_false).value_or(Value());
}

Value Expander::evaluate_field(const Node& node) {
  Value value = evaluate(*node.children[0]);
  if (!node.text.empty()) value = node.text == "s" ? to_str(value) : to_repr(value);
  const Value specification =
      node.children[1] != nullptr ? evaluate(*node.children[1]) : std::string();
  if (!specification.is<std::string>()) reject("a format specification is a constant");
  return to_formatted(value, specification.get<std::string>());
}

Value Expander::evaluate_display(const Node& node) {
  if (node.kind == kTuple) return tuple(evaluate_items(node.children));
  if (node.kind == kGeneratorExp) return Group(GroupKind::kUnrolled, evaluate_comprehension(node));
  if (node.kind == kPair) {
    if (node.children[0] == nullptr) reject("'**' in a dict is not supported");
    return tuple(evaluate_items(node.children));
  }
  if (node.kind != kList && node.kind != kListComp && node.kind != kDict &&
      node.kind != kDictComp) {
    reject("{} is not supported", info_of(node.kind).phrase);
  }
  require_static(node);
  const bool is_plain = node.kind == kList || node.kind == kDict;
  Values items = is_plain ? evaluate_items(node.children) : evaluate_comprehension(node);
  if (node.kind == kDict || node.kind == kDictComp) return dictionary_of(items);
  return Group(GroupKind::kList, std::move(items));
}

void Expander::comprehend(const Node& item, Nodes clauses, Values& items) {
  if (clauses.empty()) return items.push_back(evaluate(item));
  const auto [target, iterable, conditions] = clauses.front()->fields<3>();
  const Value source = evaluate(*iterable);
  if (!active_->is_static && source.as(GroupKind::kUnrolled) == nullptr) {
    reject("a generator expression in a kernel iterates over ct.static_iter(...)");
  }
  const auto holds = [&](const Node* test) {
    const std::optional<bool> truth = known_truth(condition(*test));
    if (!truth) reject("the condition of a generator expression is a constant");
    return *truth;
  };
  ++depth_;
  for (const Value& each : items_of(source)) {
    step();
    assign(*target, each);
    if (std::ranges::all_of(conditions->children, holds))
      comprehend(item, clauses.subspan(1), items);
  }
  --depth_;
}

Values Expander::evaluate_comprehension(const Node& node) {
  Scope* const outer = active_->scope;
  active_->scope = &new_scope(outer, outer->module);
  Values items;
  comprehend(*node.children[0], node.children[1]->children, items);
  active_->scope = outer;
  return items;
}

}  // namespace plumbline::compiler
