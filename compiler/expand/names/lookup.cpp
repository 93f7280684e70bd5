#include "expand/names/lookup.h"

#include <algorithm>

#include "expand/builtins/library.h"
#include "expand/expressions.h"
#include "expand/flow/statements.h"
#include "expand/rejection.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

bool can_be_changed(const Value& value, Binding::Kind by) {
  return value.as(GroupKind::kList) != nullptr || value.as(GroupKind::kDict) != nullptr ||
         (by == Binding::Kind::kStore && (value.is<SourceModule*>() || value.is<Class*>()));
}

bool is_in_force(Expansion& state, SourceModule& module, const Binding& binding) {
  return std::ranges::all_of(binding.guards, [&](const Binding::Guard& guard) {
    const Value truth =
        on_host_before(state, module, *guard.test, [&] { return condition(state, *guard.test); });
    return known_truth(truth) == guard.must_be;
  });
}

Value run_binding(Expansion& state, const Node& statement, std::string_view name) {
  const auto* import = statement.as<ast::Import>();
  if (import == nullptr) {
    execute(state, statement);
    return state.variable(name).value_or(Unusable{fmt::format("'{}' is not assigned", name)});
  }
  // The statement's other names stay unread.
  const Node* last = import->aliases.front();
  for (const Node* alias : import->aliases) {
    if (name_bound_by(alias->get<ast::Alias>()) == name) last = alias;
  }
  return import_name(state, statement, *last);
}

Value evaluate_binding(Expansion& state, SourceModule& module, const Node& statement,
                       std::string_view name) {
  const std::pair key(&statement, std::string(name));
  if (const auto found = module.evaluated.find(key); found != module.evaluated.end()) {
    return found->second;
  }
  return module.evaluated[key] = on_host_before(
             state, module, statement, [&] { return run_binding(state, statement, name); });
}

std::optional<Value> star_import(Expansion& state, SourceModule& module, const Node& statement,
                                 std::string_view name) {
  const Value source = state.importer.import(statement.get<ast::Import>().module, module);
  if (const auto* library = source.as<Library>()) return find_library_member(library->name, name);
  if (!source.is<SourceModule*>()) return std::nullopt;
  SourceModule& other = *source.get<SourceModule*>();
  std::optional<Value> value;
  on_host_before(state, module, statement, [&] {
    const std::optional<Value> listed =
        other.bindings.contains("__all__") ? find_global(state, other, "__all__") : std::nullopt;
    if (listed ? contains(items_of(*listed), Value(std::string(name))) : !name.starts_with('_')) {
      value = find_global(state, other, name);
    }
    return Value();
  });
  return value;
}

}  // namespace

Value look_up(Expansion& state, std::string_view name) {
  for (const Scope* scope = state.active->scope; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->variables.find(name); found != scope->variables.end()) {
      return found->second;
    }
    if (scope->locals != nullptr && scope->locals->contains(name)) {
      reject("the local variable '{}' is used before it has a value", name);
    }
  }
  SourceModule& module = *state.active->scope->module;
  std::optional<Value> found = find_global(state, module, name);
  // Every file is as if imported, so what `if __name__ == "__main__":` guards never runs.
  if (!found && name == "__name__") return std::filesystem::path(module.file.path).stem().string();
  if (!found) found = python_builtin(name);
  if (!found) reject("the name '{}' is not defined", name);
  return std::move(*found);
}

std::optional<Value> find_global(Expansion& state, SourceModule& module, std::string_view name) {
  if (module.shared_names.contains(name)) {
    reject("'{}' is declared global in a function, so its value is not known", name);
  }
  std::vector<const Binding*> changes;
  std::optional<Value> value;
  for (const Binding* binding : module.bindings_of(name)) {
    if (binding->kind == Binding::Kind::kStore || binding->kind == Binding::Kind::kMethodCall) {
      changes.push_back(binding);
    } else if (is_in_force(state, module, *binding)) {
      if (binding->kind == Binding::Kind::kUnknowable) {
        reject("'{}' is set by {} on line {}, which plumbc does not run", name,
               info_of(binding->statement->kind).phrase, binding->statement->span.begin.line);
      }
      value = binding->kind == Binding::Kind::kStar
                  ? star_import(state, module, *binding->statement, name)
                  : evaluate_binding(state, module, *binding->statement, name);
      if (value) break;
    }
  }
  for (const Binding* change : changes) {
    if (value && can_be_changed(*value, change->kind) && is_in_force(state, module, *change)) {
      reject("'{}' is changed on line {}, which plumbc does not run", name,
             change->statement->span.begin.line);
    }
  }
  return value;
}

Value on_host_before(Expansion& state, SourceModule& module, const Node& node,
                     const std::function<Value()>& work) {
  Activation activation{.scope = &state.new_scope(nullptr, &module), .is_static = true};
  const Position horizon = std::exchange(module.horizon, node.span.begin);
  state.frames.enter_host(module.file, node.span);
  Value value = state.nested([&] { return state.activate(activation, work); });
  state.frames.leave();
  module.horizon = horizon;
  // A function defined here must find the module's final values.
  activation.scope->variables.clear();
  return value;
}

Value import_name(Expansion& state, const Node& statement, const Node& alias) {
  const auto& name = alias.get<ast::Alias>();
  const SourceModule& importer = *state.active->scope->module;
  return state.frames.at(alias.span, [&] {
    if (statement.kind == NodeKind::kImportFrom) {
      return get_attribute(
          state, state.importer.import(statement.get<ast::Import>().module, importer), name.source);
    }
    return state.importer.import(name.new_name.empty() ? name_bound_by(name) : name.source,
                                 importer);
  });
}

std::optional<Value> find_in_module(Expansion& state, SourceModule& module, std::string_view name) {
  if (std::optional<Value> value = find_global(state, module, name)) return value;
  SourceModule* inner =
      module.is_package ? state.importer.submodule(module.directory, name) : nullptr;
  return inner != nullptr ? std::optional<Value>(inner) : std::nullopt;
}

}  // namespace plumbline::compiler
