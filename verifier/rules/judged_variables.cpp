#include "rules/judged_variables.h"

#include <algorithm>
#include <set>

#include "source/masking.h"

namespace plumbline {

namespace {

/// A DIE does not say. But without an optimiser, clang and rustc keep each number on the stack.
bool seems_optimised(const Function& function) {
  const Unit& unit = *function.debug.unit;
  if (!function.debug.has_bare_rows || !(unit.is_of_clang() || unit.is_of_rustc()))
    return unit.is_optimised;
  return std::ranges::none_of(function.debug.parameters(), [&](const Variable* parameter) {
    const DebugType* type = stripped(parameter->type);
    const Storage* storage = parameter->storage_at(function.begin);
    return type != nullptr && type->members.empty() && storage != nullptr &&
           storage->kind == Storage::Kind::kFrame;
  });
}

}  // namespace

bool describes_variables(const Artifact& artifact) {
  return std::ranges::any_of(artifact.functions, [](const Function& function) {
    return !function.debug.variables.empty();
  });
}

std::vector<const Storage*> undescribed_shared_symbols(const Artifact& artifact) {
  std::set<std::string_view> described;
  const auto add = [&](std::span<const Variable> variables) {
    for (const Variable& variable : variables) {
      if (variable.is_static && !variable.locations.empty())
        described.insert(variable.locations.front().storage.name);
    }
  };
  add(artifact.globals());
  for (const Function& function : artifact.functions) add(function.debug.variables);
  std::vector<const Storage*> symbols;
  for (const Storage& symbol : artifact.shared_symbols) {
    if (!described.contains(symbol.name)) symbols.push_back(&symbol);
  }
  return symbols;
}

std::vector<const Variable*> variables_to_judge(const Function& function, bool with_globals) {
  const DebugGraph& debug = function.debug;
  std::vector<const Variable*> variables;
  if (debug.unit == nullptr || debug.unit->has_locals_of_lowering()) return variables;
  variables.reserve(debug.variables.size());
  for (const Variable& variable : debug.variables) variables.push_back(&variable);
  if (!with_globals || debug.globals == nullptr) return variables;
  for (const Variable& variable : *debug.globals) variables.push_back(&variable);
  return variables;
}

bool is_compiled_from_python(const Function& function) {
  const SourcePath* file = own_file_of(function);
  return file != nullptr && language_of(file->normal) == Language::kPython &&
         function.debug.unit != nullptr && !function.debug.unit->is_of_cpp_compiler();
}

JudgedVariables::JudgedVariables(const Function& function, const Function* earlier,
                                 bool with_globals)
    : all(variables_to_judge(function, with_globals)),
      has_earlier(earlier != nullptr && earlier->debug.unit != nullptr),
      is_optimised(seems_optimised(function)) {
  std::vector<bool> is_seen;
  const auto add = [&](const DebugType* type, const Variable* variable) {
    if (type == nullptr) return;
    if (type->index >= is_seen.size()) is_seen.resize(size_t{type->index} * 2 + 1);
    if (!is_seen[type->index]) types.emplace_back(type, variable);
    is_seen[type->index] = true;
  };
  for (const Variable* variable : all) {
    size_t next = types.size();
    for (add(variable->type, variable); next < types.size(); ++next) {
      const DebugType& type = *types[next].first;
      add(type.target, variable);
      for (const Member& member : type.members) add(member.type, variable);
    }
  }
  if (has_earlier)
    pairs = pair_variables({*earlier, variables_to_judge(*earlier, with_globals)}, {function, all});
}

}  // namespace plumbline
