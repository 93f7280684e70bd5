#include "readers/bytecode/locations.h"

namespace plumbline {

using tileir::DebugId;

LocationResolver::LocationResolver(const tileir::Module& module, Artifact& artifact)
    : module_(module), artifact_(artifact), resolved_(module.debug_attributes.items().size() + 1) {}

template <typename Node>
const Node& LocationResolver::require(DebugId id, const char* wanted) const {
  const auto* node = std::get_if<Node>(&module_.debug_attributes[id]);
  if (node == nullptr) fail("debug attribute {} is not {}", static_cast<uint32_t>(id), wanted);
  return *node;
}

const SourcePath* LocationResolver::file(DebugId id) {
  const auto& node = require<tileir::DiFile>(id, "a file");
  return artifact_.locations.path(module_.strings[node.directory], module_.strings[node.name]);
}

uint32_t LocationResolver::narrow(uint64_t number, DebugId id) {
  if (number > UINT32_MAX && overflowing_.insert(id).second) {
    artifact_.irregularities.push_back(
        {Irregularity::Kind::kLineOverflow,
         fmt::format("debug attribute {} has the line or column {}, which assemblers cut to {}",
                     static_cast<uint32_t>(id), number, static_cast<uint32_t>(number))});
  }
  return static_cast<uint32_t>(number);
}

LocationResolver::Location LocationResolver::resolve(DebugId id) {
  if (id == tileir::kUnknownLocation) return {};
  const tileir::DebugAttribute& attribute = module_.debug_attributes[id];
  if (std::holds_alternative<tileir::DiUnknown>(attribute)) return {};
  std::optional<Location>& known = resolved_[static_cast<size_t>(id)];
  if (known) return *known;
  const auto* call = std::get_if<tileir::DiCallSite>(&attribute);
  return known.emplace(call != nullptr
                           ? resolve_call(*call)
                           : resolve_position(require<tileir::DiLocation>(id, "a location"), id));
}

LocationResolver::Location LocationResolver::resolve_position(const tileir::DiLocation& position,
                                                              DebugId id) {
  const SourcePath* block_file = nullptr;
  DebugId scope = position.scope;
  size_t blocks = 0;
  while (const auto* block =
             std::get_if<tileir::DiLexicalBlock>(&module_.debug_attributes[scope])) {
    if (++blocks > kChainDepthLimit) {
      fail("lexical blocks form a cycle, or nest deeper than the limit of {}", kChainDepthLimit);
    }
    narrow(block->line, scope);
    if (block_file == nullptr) block_file = file(block->file);
    scope = block->scope;
  }
  const auto& owner = require<tileir::DiSubprogram>(scope, "a scope");
  unit_files_.insert(file(require<tileir::DiCompileUnit>(owner.compile_unit, "a unit").file));

  Frame frame{.subprogram = artifact_.locations.subprogram(
                  {module_.strings[owner.name], module_.strings[owner.linkage_name],
                   file(owner.file), narrow(owner.line, scope)}),
              .file = artifact_.locations.path(module_.strings[position.path]),
              .line = narrow(position.line, id),
              .column = narrow(position.column, id)};
  const SourcePath* scope_file = block_file != nullptr ? block_file : frame.subprogram->file;
  if (scope_file->normal != frame.file->normal) frame.scope_file = scope_file;
  return {.chain = artifact_.locations.chain(frame, nullptr),
          .form = blocks > 0 ? LocationForm::kInLexicalBlock : LocationForm::kInSubprogram,
          .scope_line = narrow(owner.scope_line, scope)};
}

LocationResolver::Location LocationResolver::resolve_call(const tileir::DiCallSite& call) {
  if (++nesting_ > kChainDepthLimit) {
    fail("call sites form a cycle, or nest deeper than the limit of {}", kChainDepthLimit);
  }
  const Location callee = resolve(call.callee);
  const Location caller = resolve(call.caller);
  --nesting_;
  return {.chain = concatenate(callee.chain, caller.chain),
          .form = LocationForm::kCallSite,
          .has_unknown_caller = caller.chain == nullptr || caller.has_unknown_caller,
          .nests_in_callee = callee.form == LocationForm::kCallSite || caller.nests_in_callee,
          .scope_line = callee.scope_line};
}

const Chain* LocationResolver::concatenate(const Chain* callee, const Chain* callers) {
  if (callee == nullptr) return callers;
  return artifact_.locations.chain(callee->frame, concatenate(callee->caller, callers));
}

}  // namespace plumbline
