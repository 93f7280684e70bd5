#include "expand/expander.h"

#include "expand/builtins/library.h"
#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

constexpr size_t kStepLimit = 5'000'000;
/// Of statements and expressions inside one another, through calls too. It spares the stack.
constexpr size_t kDepthLimit = 2500;

}  // namespace

Scope& Expander::new_scope(Scope* outer, SourceModule* module, const Names* locals) {
  return scopes_.emplace_back(Scope{module, outer, locals});
}

const Names& Expander::names_bound_by(const Node& node) {
  const auto [entry, is_new] = bound_names_.try_emplace(&node);
  if (is_new) add_bound_names(node, entry->second);
  return entry->second;
}

std::optional<Value> Expander::variable(std::string_view name) const {
  const auto found = active_->scope->variables.find(name);
  return found != active_->scope->variables.end() ? std::optional(found->second) : std::nullopt;
}

Value Expander::look_up(std::string_view name) {
  for (const Scope* scope = active_->scope; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->variables.find(name); found != scope->variables.end()) {
      return found->second;
    }
    if (scope->locals != nullptr && scope->locals->contains(name)) {
      reject("the local variable '{}' is used before it has a value", name);
    }
  }
  SourceModule& module = *active_->scope->module;
  std::optional<Value> found = global(module, name);
  // Every file is as if imported, so what `if __name__ == "__main__":` guards never runs.
  if (!found && name == "__name__") return std::filesystem::path(module.file.path).stem().string();
  if (!found) found = python_builtin(name);
  if (!found) reject("the name '{}' is not defined", name);
  return std::move(*found);
}

void Expander::step_over(const Value& value) {
  if (const auto* group = value.as<Group>()) step(group->items().size());
}

void Expander::step(size_t count) {
  steps_ += count;
  if (steps_ > kStepLimit) reject("expansion does not end within {} steps", kStepLimit);
  if (depth_ > kDepthLimit) reject("the code is nested too deeply, as by recursion without end");
}

void Expander::require_static(const Node& node) const {
  if (!active_->is_static) {
    reject("{} is not supported in a kernel, outside ct.static_eval", info_of(node.kind).phrase);
  }
}

Value Expander::evaluate_on_host(const SourceFile& file, Scope& outer, const Node& expression) {
  Activation activation{.scope = &new_scope(&outer, outer.module), .is_static = true};
  frames_.enter_host(file, expression.span);
  Value value = activate(activation, [&] { return evaluate(expression); });
  frames_.leave();
  return value;
}

}  // namespace plumbline::compiler
