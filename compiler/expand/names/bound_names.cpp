#include "expand/names/bound_names.h"

#include <algorithm>

namespace plumbline::compiler {
namespace {

using enum NodeKind;

bool opens_scope(const Node& node) {
  return node.as<ast::Function>() != nullptr || node.kind == kClassDef;
}

void add_targets(const Node* target, Names& names) {
  if (target == nullptr || target->kind == kAttribute || target->kind == kSubscript) return;
  if (const auto* plain = target->as<ast::Name>()) names.insert(plain->name);
  for (const Node* item : target->children) add_targets(item, names);
}

bool has_jump(const Node& node, bool counts_break) {
  if (opens_scope(node)) return false;
  if (node.kind == kReturn || (node.kind == kBreak && counts_break)) return true;
  const bool is_loop = node.kind == kFor || node.kind == kWhile;
  return std::ranges::any_of(
      node.children, [&](const Node* child) { return has_jump(*child, counts_break && !is_loop); });
}

/// Leaves out the names that the nodes below bind.
void add_own_names(const Node& node, Names& names) {
  if (const auto* assignment = node.as<ast::Assign>()) {
    for (const Node* target : assignment->targets) add_targets(target, names);
  }
  if (const auto* assignment = node.as<ast::AugAssign>()) add_targets(assignment->target, names);
  if (const auto* assignment = node.as<ast::AnnAssign>()) add_targets(assignment->target, names);
  if (const auto* alias = node.as<ast::TypeAlias>()) add_targets(alias->target, names);
  if (const auto* loop = node.as<ast::For>()) add_targets(loop->target, names);
  if (const auto* item = node.as<ast::WithItem>()) add_targets(item->target, names);
  if (node.kind == kDelete) add_targets(&node, names);
  if (const auto* alias = node.as<ast::Alias>()) names.insert(name_bound_by(*alias));
  if (node.kind == kFunctionDef || node.kind == kAsyncFunctionDef)
    names.insert(node.get<ast::Function>().name);
  if (const auto* definition = node.as<ast::Class>()) names.insert(definition->name);
  if (const auto* handler = node.as<ast::Handler>()) names.insert(handler->name);
  if (const auto* capture = node.as<ast::Capture>()) names.insert(capture->name);
  if (const auto* mapping = node.as<ast::MappingPattern>()) names.insert(mapping->rest);
}

}  // namespace

void add_bound_names(const Node& node, Names& names) {
  add_own_names(node, names);
  if (opens_scope(node)) return;
  for (const Node* child : node.children) add_bound_names(*child, names);
}

void add_used_names(const Node& node, Names& names) {
  if (const auto* plain = node.as<ast::Name>()) names.insert(plain->name);
  for (const Node* child : node.children) add_used_names(*child, names);
}

bool leaves_early(const Node& body) {
  return has_jump(body, true);
}

bool has_yield(const Node& node) {
  if (opens_scope(node)) return false;
  return node.kind == kYield ||
         std::ranges::any_of(node.children, [](const Node* child) { return has_yield(*child); });
}

std::string_view name_bound_by(const ast::Alias& alias) {
  if (!alias.new_name.empty()) return alias.new_name;
  return std::string_view(alias.source).substr(0, alias.source.find('.'));
}

std::string_view root_name(const Node& node) {
  if (const auto* attribute = node.as<ast::Attribute>()) return root_name(*attribute->object);
  if (const auto* subscript = node.as<ast::Subscript>()) return root_name(*subscript->object);
  return node.kind == kName ? node.get<ast::Name>().name : std::string_view();
}

std::string_view last_name(const Node& node) {
  if (const auto* call = node.as<ast::Call>()) return last_name(*call->callee);
  if (const auto* subscript = node.as<ast::Subscript>()) return last_name(*subscript->object);
  if (const auto* attribute = node.as<ast::Attribute>()) return attribute->name;
  return root_name(node);
}

}  // namespace plumbline::compiler
