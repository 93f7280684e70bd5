#include "readers/llvm_ir/debug_nodes.h"

#include "readers/source_name.h"
#include "support/error.h"
#include "support/text.h"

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

std::string DebugNodes::type_name(std::string_view value) {
  return std::string(names_.count(plain_name(types_.type_at(value))));
}

Variable DebugNodes::variable(const Node& node) {
  Variable variable{.name = std::string(names_.count(node.string("name"))),
                    .type = types_.type_at(node.at("type")),
                    .argument = node.number("arg"),
                    .file = metadata_.node(node.at("file")) != nullptr ? file_of(node) : nullptr,
                    .line = node.number("line"),
                    .is_static = node.kind != "DILocalVariable",
                    .is_artificial = node.at("flags").find("Artificial") != std::string_view::npos};
  if (variable.is_static && metadata_.node(node.at("scope")) == nullptr) return variable;
  const Node& owner = *owner_of(node).subprogram;
  if (!variable.is_static || owner.kind == "DISubprogram") variable.owner = subprogram(owner);
  return variable;
}

std::shared_ptr<const Unit> DebugNodes::unit(const Node& node) {
  std::shared_ptr<const Unit>& known = units_[&node];
  if (known != nullptr) return known;
  const std::string producer = node.string("producer");
  // numba-cuda says so in every mode.
  const bool is_optimised = node.at("isOptimized") == "true" && producer != "clang (Numba)";
  return known = std::make_shared<const Unit>(
             Unit{producer, replace_all(node.at("language"), "DW_LANG_", ""), is_optimised});
}

std::optional<Signature> DebugNodes::signature(const Node& subprogram) {
  const Node* type = metadata_.node(subprogram.at("type"));
  const Node* types = type != nullptr ? metadata_.node(type->at("types")) : nullptr;
  if (types == nullptr || types->fields.empty()) return std::nullopt;
  Signature signature{type_name(types->fields.front().value)};
  if (signature.return_type == "void") signature.return_type.clear();
  for (const Node::Field& field : std::span(types->fields).subspan(1)) {
    // A null at the end stands for variadic arguments.
    if (metadata_.node(field.value) != nullptr)
      signature.parameter_types.push_back(type_name(field.value));
  }
  return signature;
}

Mode mode_of_unit(const Node& unit) {
  const std::string_view kind = unit.at("emissionKind");
  if (kind == "FullDebug" || kind == "1") return Mode::kFull;
  return kind.empty() || kind == "NoDebug" || kind == "0" ? Mode::kNone : Mode::kLine;
}

}  // namespace plumbline::llvm_ir
