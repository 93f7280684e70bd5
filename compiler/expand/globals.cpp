#include <algorithm>

#include "expand/builtins/library.h"
#include "expand/expander.h"
#include "expand/members.h"
#include "expand/operators.h"
#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

bool can_be_changed(const Value& value, Binding::Kind by) {
  return value.as(GroupKind::kList) != nullptr || value.as(GroupKind::kDict) != nullptr ||
         (by == Binding::Kind::kStore && value.is<SourceModule*>());
}

}  // namespace

std::optional<Value> Expander::global(SourceModule& module, std::string_view name) {
  if (module.shared_names.contains(name)) {
    reject("'{}' is declared global in a function, so its value is not known", name);
  }
  return global_from(module, name, module.bindings_of(name));
}

std::optional<Value> Expander::global_from(SourceModule& module, std::string_view name,
                                           std::span<const Binding* const> bindings) {
  std::vector<const Binding*> changes;
  std::optional<Value> value;
  for (const Binding* binding : bindings) {
    if (binding->kind == Binding::Kind::kStore || binding->kind == Binding::Kind::kMethodCall) {
      changes.push_back(binding);
    } else if (is_in_force(module, *binding)) {
      if (binding->kind == Binding::Kind::kUnknowable) {
        reject("'{}' is set by {} on line {}, which plumbc does not run", name,
               info_of(binding->statement->kind).phrase, binding->statement->span.begin.line);
      }
      value = binding->kind == Binding::Kind::kStar
                  ? star_import(module, *binding->statement, name)
                  : evaluate_binding(module, *binding->statement, name);
      if (value) break;
    }
  }
  for (const Binding* change : changes) {
    if (value && can_be_changed(*value, change->kind) && is_in_force(module, *change)) {
      reject("'{}' is changed on line {}, which plumbc does not run", name,
             change->statement->span.begin.line);
    }
  }
  return value;
}

bool Expander::is_in_force(SourceModule& module, const Binding& binding) {
  return std::ranges::all_of(binding.guards, [&](const Binding::Guard& guard) {
    const Value truth = on_host_before(module, *guard.test, [&] { return condition(*guard.test); });
    return known_truth(truth) == guard.must_be;
  });
}

/// Runs `work` as host code at `node`, with the module as it is just before that.
Value Expander::on_host_before(SourceModule& module, const Node& node,
                               const std::function<Value()>& work) {
  Activation activation{.scope = &new_scope(nullptr, &module), .is_static = true};
  const Position horizon = std::exchange(module.horizon, node.span.begin);
  frames_.enter_host(module.file, node.span);
  ++depth_;
  step();
  Value value = activate(activation, work);
  --depth_;
  frames_.leave();
  module.horizon = horizon;
  // A function defined here must find the module's final values.
  activation.scope->variables.clear();
  return value;
}

Value Expander::evaluate_binding(SourceModule& module, const Node& statement,
                                 std::string_view name) {
  const std::pair key(&statement, std::string(name));
  if (const auto found = module.evaluated.find(key); found != module.evaluated.end()) {
    return found->second;
  }
  return module.evaluated[key] = on_host_before(module, statement, [&] {
           if (statement.kind != NodeKind::kImport && statement.kind != NodeKind::kImportFrom) {
             execute(statement);
             return variable(name).value_or(Unusable{fmt::format("'{}' is not assigned", name)});
           }
           // The statement's other names stay unread.
           const Node* last = statement.children.front();
           for (const Node* alias : statement.children) {
             if (imported_name(*alias).bound == name) last = alias;
           }
           return import_name(statement, *last);
         });
}

std::optional<Value> Expander::star_import(SourceModule& module, const Node& statement,
                                           std::string_view name) {
  const Value source = importer_.import(statement.text, module);
  if (const auto* library = source.as<Library>()) return find_library_member(library->name, name);
  if (!source.is<SourceModule*>()) return std::nullopt;
  SourceModule& other = *source.get<SourceModule*>();
  std::optional<Value> value;
  on_host_before(module, statement, [&] {
    const std::optional<Value> listed =
        other.bindings.contains("__all__") ? global(other, "__all__") : std::nullopt;
    if (listed ? contains(items_of(*listed), Value(std::string(name))) : !name.starts_with('_')) {
      value = global(other, name);
    }
    return Value();
  });
  return value;
}

Value Expander::import_name(const Node& statement, const Node& alias) {
  const ImportedName name = imported_name(alias);
  const SourceModule& importer = *active_->scope->module;
  return frames_.at(alias.span, [&] {
    if (statement.kind == NodeKind::kImportFrom) {
      return member(importer_.import(statement.text, importer), name.source);
    }
    return importer_.import(name.is_renamed ? name.source : name.bound, importer);
  });
}

Value Expander::member(const Value& object, std::string_view name) {
  if (!object.is<SourceModule*>()) return attribute_of(object, name);
  SourceModule& module = *object.get<SourceModule*>();
  if (std::optional<Value> value = global(module, name)) return std::move(*value);
  SourceModule* inner = module.is_package ? importer_.submodule(module.directory, name) : nullptr;
  if (inner == nullptr) {
    reject("{} has no '{}'", module.is_package ? module.directory.string() : module.file.path,
           name);
  }
  return inner;
}

}  // namespace plumbline::compiler
