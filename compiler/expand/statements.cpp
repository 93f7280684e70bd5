#include <algorithm>

#include "expand/expander.h"
#include "expand/operators.h"
#include "expand/rejection.h"
#include "expand/strings.h"

namespace plumbline::compiler {

using enum NodeKind;

bool Expander::execute(const Node& node) {
  if (node.kind == kSequence) {
    return std::ranges::all_of(node.children, [&](const Node* each) { return execute(*each); });
  }
  return frames_.at(node.span, [&] {
    ++depth_;
    step();
    const bool goes_on = execute_statement(node);
    --depth_;
    return goes_on;
  });
}

bool Expander::execute_statement(const Node& node) {
  switch (node.kind) {
    case kIf:
      return execute_if(node);
    case kFor:
      return execute_for(node);
    case kWhile:
      return execute_while(node);
    case kBreak:
    case kContinue:
      jump(node.kind == kBreak);
      return false;
    case kReturn:
      leave_function(result_of_call(evaluate_or_none(node.children[0])));
      return false;
    case kExpr:
      // The value is dropped, so it need not be usable, and a docstring may hold anything.
      if (node.children[0]->kind == kConstant) break;
      frames_.at(node.children[0]->span, [&] { return evaluate_unchecked(*node.children[0]); });
      break;
    case kAssign:
    case kAugAssign:
    case kAnnAssign:
    case kTypeAlias:
      execute_assignment(node);
      break;
    case kFunctionDef:
      define_function(node);
      break;
    case kClassDef:
      require_static(node);
      active_->scope->variables[node.text] = HostObject{"the class " + node.text};
      break;
    case kImport:
    case kImportFrom:
      require_static(node);
      for (const Node* alias : node.children) {
        active_->scope->variables[imported_name(*alias).bound] = import_name(node, *alias);
      }
      break;
    case kAssert:
    case kRaise:
      execute_assertion(node);
      break;
    case kPass:
      break;
    default:
      reject("{} is not supported", info_of(node.kind).phrase);
  }
  return true;
}

void Expander::assign(const Node& target, const Value& value) {
  if (target.kind == kName) {
    active_->scope->variables[target.text] = value;
    return;
  }
  frames_.at(target.span, [&] {
    if (target.kind != kTuple && target.kind != kList) {
      reject(
          "assignment to {} is not supported; a value never changes, and ct.store writes an array",
          info_of(target.kind).phrase);
    }
    unpack(target, value);
    return true;
  });
}

void Expander::unpack(const Node& target, const Value& value) {
  const Values items = items_of(value);
  const auto stars =
      static_cast<size_t>(std::ranges::count(target.children, kStarred, &Node::kind));
  const size_t plain = target.children.size() - stars;
  if (stars > 1 || items.size() < plain || (stars == 0 && items.size() > plain)) {
    reject("cannot unpack {} values into {} targets", items.size(), target.children.size());
  }
  auto next = items.begin();
  for (const Node* each : target.children) {
    if (each->kind != kStarred) {
      assign(*each, *next++);
      continue;
    }
    const auto end = next + static_cast<ptrdiff_t>(items.size() - plain);
    assign(*each->children[0], Group(GroupKind::kList, {std::exchange(next, end), end}));
  }
}

void Expander::execute_assignment(const Node& node) {
  const Node& target = *node.children[0];
  if (node.children.back() == nullptr) return;
  if (node.kind == kAugAssign) {
    const Value before = evaluate(target);
    // Python would change the list in place, for every name that it has.
    if (before.as(GroupKind::kList) != nullptr) reject("changing a list is not supported");
    Value after = apply_operator(builder_, node.text, before, evaluate(*node.children[1]));
    if (auto* number = std::get_if<Number>(&after)) number->origin = frames_.origin();
    return assign(target, after);
  }
  const Value value = evaluate(*node.children.back());
  if (node.kind != kAssign) return assign(target, value);
  for (const Node* each : target.children) assign(*each, value);
}

void Expander::define_function(const Node& node) {
  const Nodes decorators = node.children[2]->children;
  Value function = make_closure(node);
  for (size_t left = decorators.size(); left > 0; --left) {
    const Node& decorator = *decorators[left - 1];
    const Value applied = evaluate(decorator);
    function = frames_.at(decorator.span, [&] { return call(applied, {{function}}); });
  }
  active_->scope->variables[node.text] = function;
}

/// Either statement acts when it is expanded, whatever run-time branch it is in.
void Expander::execute_assertion(const Node& node) {
  const auto text = [&](const Node* part) {
    return part != nullptr ? ": " + message_text(evaluate_static(*part)) : "";
  };
  if (node.kind == kRaise) reject("'raise' is reached at compile time{}", text(node.children[0]));
  if (!active_->is_static) {
    reject(
        "an 'assert' statement is not supported in a kernel; use ct.assert_ or ct.static_assert");
  }
  if (known_truth(condition(*node.children[0])) == false) {
    reject("the assertion fails{}", text(node.children[1]));
  }
}

void Expander::leave_function(const Value& result) {
  if (active_->is_kernel) {
    if (!result.is_none()) reject("a kernel returns nothing, not {}", describe(result));
    return builder_.insert(Draft("return"));
  }
  Exit exit = exit_here({});
  for (size_t left = active_->loops.size(); left > 0; --left) {
    Loop& loop = *active_->loops[left - 1];
    if (loop.unrolled_in != nullptr) continue;
    exit.values.resize(loop.assigned->size());
    exit.values.insert(exit.values.end(), {boolean(true), result});
    return loop.exits.push_back(std::move(exit));
  }
  exit.values = {result};
  active_->returns.push_back(std::move(exit));
}

}  // namespace plumbline::compiler
