#include "expand/expansion.h"

#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

constexpr size_t kStepLimit = 5'000'000;
/// The greatest depth of statements and expressions inside one another, through calls too. It
/// spares the stack.
constexpr size_t kDepthLimit = 2500;

}  // namespace

Scope& Expansion::new_scope(Scope* outer, SourceModule* module, const Names* locals) {
  return scopes_.emplace_back(Scope{module, outer, locals});
}

const Names& Expansion::names_bound_by(const Node& node) {
  const auto [entry, is_new] = bound_names_.try_emplace(&node);
  if (is_new) add_bound_names(node, entry->second);
  return entry->second;
}

std::optional<Value> Expansion::variable(std::string_view name) const {
  const auto found = active->scope->variables.find(name);
  return found != active->scope->variables.end() ? std::optional(found->second) : std::nullopt;
}

void Expansion::step_over(const Value& value) {
  if (const auto* group = value.as<Group>()) step(group->items().size());
}

void Expansion::step(size_t count) {
  steps_ += count;
  if (steps_ > kStepLimit) reject("expansion does not end within {} steps", kStepLimit);
  if (depth_ > kDepthLimit) reject("the code is nested too deeply, as by recursion without end");
}

void Expansion::require_static(const Node& node) const {
  if (!active->is_static) {
    reject("{} is not supported in a kernel, outside ct.static_eval", info_of(node.kind).phrase);
  }
}

}  // namespace plumbline::compiler
