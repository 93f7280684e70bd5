#include "backends/variable_promises.h"

#include <set>

#include "loops/debug_type.h"
#include "support/json_output.h"

namespace plumbline::compiler {
namespace {

using Home = SourceVariable::Home;

Json element_pattern(const loops::DebugType& type);

Json type_pattern(const loops::DebugType& type) {
  if (type.counts.empty()) return element_pattern(type);
  return {{"kind", "array"}, {"counts", type.counts}, {"target", element_pattern(type)}};
}

Json element_pattern(const loops::DebugType& type) {
  Json pattern = {{"name", type.name}, {"size", type.bits / 8}};
  for (const loops::DebugType::Member& member : type.members)
    pattern["members"].push_back({{"name", member.name},
                                  {"offset", member.bit_offset / 8},
                                  {"type", type_pattern(member.type)}});
  for (const auto& [name, value] : type.enumerators) pattern["enumerators"][name] = value;
  if (type.members.empty() && type.enumerators.empty()) pattern["encoding"] = type.encoding;
  if (!type.is_pointer) return pattern;
  return {{"kind", "pointer"}, {"address_class", "generic"}, {"target", pattern}};
}

/// A block is described only if it has code, and it has if a statement begins in it.
std::set<size_t> variables_with_code(const Program& program) {
  std::set<uint64_t> calls;
  std::set<size_t> found;
  tileir::walk(program.kernel().body, [&](const tileir::Operation& operation) {
    if (marker_of(*operation.spec) != Marker::kStatement) return;
    calls.insert(std::get<uint64_t>(operation.field("call")));
    found.insert(variables_of(operation).begin(), variables_of(operation).end());
  });
  for (const size_t index : marked_variables(program.kernel())) {
    const SourceVariable& variable = program.variables[index];
    if (variable.home == Home::kFunction && calls.contains(variable.call)) found.insert(index);
  }
  return found;
}

}  // namespace

std::vector<ManifestVariable> promised_variables(const Program& program,
                                                 const std::vector<CallSubprogram>& subprograms) {
  std::vector<ManifestVariable> promises;
  std::set<std::string> texts;
  for (const size_t index : variables_with_code(program)) {
    const SourceVariable& variable = program.variables[index];
    const CallSubprogram& function = subprograms[variable.call];
    Json promise = {{"name", variable.name}};
    if (variable.call != 0) promise["function"] = function.name;
    promise["scope"] = variable.home == Home::kBlock ? "block" : "function";
    promise["declared"] = {{"file", function.path}, {"line", variable.line}};
    promise["type"] = type_pattern(loops::debug_type_of(variable.type));
    if (const auto [text, is_new] = texts.insert(to_text(promise, -1)); is_new)
      promises.push_back({.text = *text});
  }
  return promises;
}

}  // namespace plumbline::compiler
