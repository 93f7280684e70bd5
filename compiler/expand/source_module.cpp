#include "expand/source_module.h"

#include <algorithm>

#include "support/text.h"
#include "syntax/parse.h"

namespace plumbline::compiler {
namespace {

using enum NodeKind;

/// The name at the start of `name.a[b]`, if the expression has that form.
const Node* root_name(const Node* node) {
  if (node->kind != kAttribute && node->kind != kSubscript) return nullptr;
  while (node->kind == kAttribute || node->kind == kSubscript) node = node->children[0];
  return node->kind == kName ? node : nullptr;
}

void add_global_names(const Node& node, Names& names) {
  if (node.kind == kGlobal) {
    for (const std::string_view name : split(node.text, ',')) names.insert(name);
  }
  for (const Node* child : node.children) {
    if (child != nullptr) add_global_names(*child, names);
  }
}

class BindingCollector {
 public:
  explicit BindingCollector(SourceModule& module) : module_(module) {}

  void add_block(const Node& block) {
    for (const Node* statement : block.children) add_statement(*statement);
  }

 private:
  void add(std::string_view name, Binding::Kind kind, const Node& statement) {
    module_.bindings[name].push_back({kind, &statement, guards_});
  }

  void add_names(const Node& node, Binding::Kind kind, const Node& statement) {
    Names names;
    add_bound_names(node, names);
    for (const std::string_view name : names)
      add(name, name == "*" ? Binding::Kind::kStar : kind, statement);
  }

  void add_changes(const Node& node, const Node& statement) {
    const auto add_root = [&](const Node* changed, Binding::Kind kind) {
      if (const Node* root = root_name(changed)) add(root->text, kind, statement);
    };
    if (node.kind == kAssign || node.kind == kDelete) {
      for (const Node* target : (node.kind == kAssign ? *node.children[0] : node).children) {
        add_root(target, Binding::Kind::kStore);
      }
    } else if (node.kind == kAugAssign || node.kind == kAnnAssign) {
      add_root(node.children[0], Binding::Kind::kStore);
    } else if (node.kind == kExpr && node.children[0]->kind == kCall) {
      add_root(node.children[0]->children[0], Binding::Kind::kMethodCall);
    } else if (node.kind != kFunctionDef) {
      for (const Node* child : node.children) {
        if (child != nullptr) add_changes(*child, statement);
      }
    }
  }

  void add_statement(const Node& statement) {
    if (statement.kind == kIf) {
      const auto [test, body, otherwise] = statement.fields<3>();
      add_names(*test, Binding::Kind::kUnknowable, *test);
      guards_.push_back({test, true});
      add_block(*body);
      guards_.back().must_be = false;
      add_block(*otherwise);
      guards_.pop_back();
    } else if (statement.kind == kTry) {
      // As if nothing is raised. A failed import then shows where its name is used.
      const auto [body, handlers, otherwise, last] = statement.fields<4>();
      for (const Node* block : {body, otherwise, last}) add_block(*block);
    } else if (statement.kind != kAnnAssign || statement.children[2] != nullptr) {
      constexpr std::array kPlain = {kAssign, kAugAssign,  kAnnAssign, kFunctionDef,
                                     kImport, kImportFrom, kClassDef,  kTypeAlias};
      add_names(
          statement,
          contains(kPlain, statement.kind) ? Binding::Kind::kPlain : Binding::Kind::kUnknowable,
          statement);
      add_changes(statement, statement);
    }
  }

  SourceModule& module_;
  std::vector<Binding::Guard> guards_;
};

}  // namespace

SourceModule::SourceModule(const std::filesystem::path& path)
    : is_package(std::filesystem::is_directory(path)) {
  directory = is_package ? path : path.parent_path();
  const std::filesystem::path source = is_package ? path / "__init__.py" : path;
  // A package need not have a file.
  if (!is_package || std::filesystem::exists(source)) file = read_source_file(source);
  tree = parse_module(file);
  BindingCollector(*this).add_block(*tree.root);
  add_global_names(*tree.root, shared_names);
}

std::vector<const Binding*> SourceModule::bindings_of(std::string_view name) const {
  std::vector<const Binding*> found;
  for (const std::string_view key : {name, std::string_view("*")}) {
    const auto entry = bindings.find(key);
    if (entry == bindings.end()) continue;
    for (const Binding& binding : entry->second) {
      if (binding.statement->span.begin < horizon) found.push_back(&binding);
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Binding* binding) { return binding->statement->span.begin; });
  return found;
}

}  // namespace plumbline::compiler
