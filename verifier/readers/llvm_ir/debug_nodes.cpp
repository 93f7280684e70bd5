#include "readers/llvm_ir/debug_nodes.h"

#include "readers/source_name.h"
#include "readers/type_name.h"
#include "support/error.h"

namespace plumbline::llvm_ir {
namespace {

constexpr size_t kScopeDepthLimit = 2048;

void require_kind(const Node& node, std::string_view kind) {
  if (node.kind != kind) fail("line {}: expected a {}", node.line, kind);
}

}  // namespace

const Node& DebugNodes::scope_of(const Node& node) {
  const Node* scope = metadata_.node(node.at("scope"));
  if (scope == nullptr) fail("line {}: the {} has no scope", node.line, node.kind);
  return *scope;
}

DebugNodes::Owner DebugNodes::owner_of(const Node& node, size_t blocks_below) {
  const Node& scope = scope_of(node);
  if (!scope.kind.starts_with("DILexicalBlock")) return {&scope, 0};
  Owner& known = block_owners_[&scope];
  if (blocks_below + known.blocks >= kScopeDepthLimit) {
    fail("line {}: scopes nest deeper than the limit of {}", node.line, kScopeDepthLimit);
  }
  if (known.subprogram == nullptr) known = owner_of(scope, blocks_below + 1);
  return {known.subprogram, known.blocks + 1};
}

const SourcePath* DebugNodes::file_of(const Node& scope) {
  const Node* file = metadata_.node(scope.at("file"));
  const SourcePath*& known = files_[file];
  if (known == nullptr) {
    known = file != nullptr ? pool_.path(file->string("directory"), file->string("filename"))
                            : pool_.path("");
  }
  return known;
}

const Chain* DebugNodes::chain(const Node& location, size_t depth) {
  if (const auto known = chains_.find(&location); known != chains_.end()) return known->second;
  require_kind(location, "DILocation");
  if (depth > kChainDepthLimit) {
    fail("line {}: an inline chain is deeper than the limit of {} frames", location.line,
         kChainDepthLimit);
  }
  Frame frame{subprogram(*owner_of(location).subprogram), file_of(scope_of(location)),
              location.number("line")};
  if (const uint32_t column = location.number("column"); column != 0) frame.column = column;
  const Node* call = metadata_.node(location.at("inlinedAt"));
  const Chain* whole = pool_.chain(frame, call != nullptr ? chain(*call, depth + 1) : nullptr);
  chains_.emplace(&location, whole);
  return whole;
}

const Subprogram* DebugNodes::subprogram(const Node& node) {
  const Subprogram*& known = subprograms_[&node];
  if (known == nullptr) {
    require_kind(node, "DISubprogram");
    const std::string linkage_name = node.string("linkageName");
    const std::string name = node.string("name");
    const std::string declared = declared_name(name, linkage_name);
    const bool is_mangled = (name.starts_with("_Z") || name.starts_with("_R")) && declared != name;
    known =
        pool_.subprogram({declared, linkage_name, file_of(node), node.number("line"), is_mangled});
  }
  return known;
}

std::string DebugNodes::type_name(const Node* type) {
  TypeName name;
  while (type != nullptr && name.add(type->at("tag"), type->string("name"))) {
    type = metadata_.node(type->at("baseType"));
  }
  return std::string(type_names_.count(name.text()));
}

Variable DebugNodes::variable(const Node& node) {
  const uint32_t argument = node.number("arg");
  return {.name = node.string("name"),
          .type = argument != 0 ? type_name(metadata_.node(node.at("type"))) : "",
          .argument = argument,
          .scope = reinterpret_cast<uintptr_t>(&scope_of(node)),
          .owner = subprogram(*owner_of(node).subprogram)};
}

std::optional<Signature> DebugNodes::signature(const Node& subprogram) {
  const Node* type = metadata_.node(subprogram.at("type"));
  const Node* types = type != nullptr ? metadata_.node(type->at("types")) : nullptr;
  if (types == nullptr || types->fields.empty()) return std::nullopt;
  Signature signature{type_name(metadata_.node(types->fields.front().value))};
  if (signature.return_type == "void") signature.return_type.clear();
  for (const Node::Field& field : std::span(types->fields).subspan(1)) {
    // A null at the end stands for variadic arguments.
    if (const Node* parameter = metadata_.node(field.value)) {
      signature.parameter_types.push_back(type_name(parameter));
    }
  }
  return signature;
}

Mode mode_of_unit(const Node& unit) {
  const std::string_view kind = unit.at("emissionKind");
  if (kind == "FullDebug" || kind == "1") return Mode::kFull;
  return kind.empty() || kind == "NoDebug" || kind == "0" ? Mode::kNone : Mode::kLine;
}

}  // namespace plumbline::llvm_ir
