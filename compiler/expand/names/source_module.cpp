#include "expand/names/source_module.h"

#include <algorithm>

#include "support/text.h"
#include "syntax/parse.h"

namespace plumbline::compiler {
namespace {

using enum NodeKind;

void add_global_names(const Node& node, Names& names) {
  if (node.kind == kGlobal) {
    for (const std::string& name : node.get<ast::Declaration>().names) names.insert(name);
  }
  for (const Node* child : node.children) add_global_names(*child, names);
}

class BindingCollector {
 public:
  explicit BindingCollector(SourceModule& module) : module_(module) {}

  void add_block(const Node& block) {
    for (const Node* statement : block.get<ast::Block>().statements) add_statement(*statement);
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
    const auto add_root = [&](const Node* changed, Binding::Kind kind = Binding::Kind::kStore) {
      if (changed->kind != kName && !root_name(*changed).empty())
        add(root_name(*changed), kind, statement);
    };
    const Node* dropped = node.kind == kExpr ? node.get<ast::Wrapper>().value : nullptr;
    if (node.kind == kAssign) {
      std::ranges::for_each(node.get<ast::Assign>().targets, add_root);
    } else if (node.kind == kDelete) {
      std::ranges::for_each(node.get<ast::Items>().items, add_root);
    } else if (node.kind == kAugAssign) {
      add_root(node.get<ast::AugAssign>().target);
    } else if (node.kind == kAnnAssign) {
      add_root(node.get<ast::AnnAssign>().target);
    } else if (dropped != nullptr && dropped->kind == kCall) {
      add_root(dropped->get<ast::Call>().callee, Binding::Kind::kMethodCall);
    } else if (node.kind != kFunctionDef) {
      for (const Node* child : node.children) add_changes(*child, statement);
    }
  }

  void add_statement(const Node& statement) {
    if (statement.kind == kIf) {
      const auto [test, body, otherwise] = statement.get<ast::Conditional>();
      add_names(*test, Binding::Kind::kUnknowable, *test);
      guards_.push_back({test, true});
      add_block(*body);
      guards_.back().must_be = false;
      add_block(*otherwise);
      guards_.pop_back();
    } else if (statement.kind == kTry) {
      // As if nothing is raised. A failed import then shows where its name is used.
      const auto& [body, handlers, otherwise, last] = statement.get<ast::Try>();
      for (const Node* block : {body, otherwise, last}) add_block(*block);
    } else if (statement.kind != kAnnAssign || statement.get<ast::AnnAssign>().value != nullptr) {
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
