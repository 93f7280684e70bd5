#include "expand/names.h"

#include <algorithm>

namespace plumbline::compiler {
namespace {

using enum NodeKind;

bool opens_scope(const Node& node) {
  return node.kind == kFunctionDef || node.kind == kAsyncFunctionDef || node.kind == kClassDef ||
         node.kind == kLambda;
}

void add_targets(const Node* target, Names& names) {
  if (target == nullptr || target->kind == kAttribute || target->kind == kSubscript) return;
  if (target->kind == kName) names.insert(target->text);
  for (const Node* item : target->children) add_targets(item, names);
}

bool has_jump(const Node* node, bool counts_break) {
  if (node == nullptr || opens_scope(*node)) return false;
  if (node->kind == kReturn || (node->kind == kBreak && counts_break)) return true;
  const bool is_loop = node->kind == kFor || node->kind == kWhile;
  return std::ranges::any_of(
      node->children, [&](const Node* child) { return has_jump(child, counts_break && !is_loop); });
}

}  // namespace

void add_bound_names(const Node& node, Names& names) {
  switch (node.kind) {
    case kAssign:
    case kAugAssign:
    case kAnnAssign:
    case kTypeAlias:
    case kFor:
    case kAsyncFor:
    case kNamedExpr:
      add_targets(node.children[0], names);
      break;
    case kWithItem:
      add_targets(node.children[1], names);
      break;
    case kDelete:
      return add_targets(&node, names);
    case kAlias:
      names.insert(imported_name(node).bound);
      break;
    case kFunctionDef:
    case kAsyncFunctionDef:
    case kClassDef:
    case kExceptHandler:
    case kMatchAs:
    case kMatchStar:
    case kMatchMapping:
      names.insert(node.text);
      break;
    default:
      break;
  }
  if (opens_scope(node)) return;
  for (const Node* child : node.children) {
    if (child != nullptr) add_bound_names(*child, names);
  }
}

void add_used_names(const Node& node, Names& names) {
  if (node.kind == kName) names.insert(node.text);
  for (const Node* child : node.children) {
    if (child != nullptr) add_used_names(*child, names);
  }
}

bool leaves_early(const Node& body) {
  return has_jump(&body, true);
}

ImportedName imported_name(const Node& alias) {
  const std::string_view text = alias.text;
  const size_t space = text.find(' ');
  if (space == std::string_view::npos) return {text, text.substr(0, text.find('.'))};
  return {text.substr(0, space), text.substr(text.rfind(' ') + 1), true};
}

}  // namespace plumbline::compiler
