#include "inspect/dump.h"
#include "inspect/dump_variables.h"
#include "manifest/json_forms.h"
#include "support/json_output.h"

namespace plumbline {
namespace {

Json chain_json(const Chain* chain) {
  return json_array(frames_of(chain),
                    [](const Frame* frame) { return frame_json(fields_of(*frame)); });
}

Json subprogram_json(const Subprogram* subprogram) {
  if (subprogram == nullptr) return nullptr;
  const bool is_defined = subprogram->file != nullptr;
  return {{"name", subprogram->name},
          {"linkage_name", subprogram->linkage_name},
          {"file", is_defined ? Json(subprogram->file->text) : Json()},
          {"line", is_defined ? Json(subprogram->line) : Json()}};
}

Json kind_json(InstructionKind kind) {
  return kind == InstructionKind::kOther ? Json() : Json(to_string(kind));
}

Json signature_json(const std::optional<Signature>& signature) {
  if (!signature) return nullptr;
  return {{"returns", signature->return_type.empty() ? "void" : signature->return_type},
          {"parameter_types", signature->parameter_types}};
}

Json variable_json(const Variable* listed) {
  const Variable& variable = *listed;
  return {{"name", null_if_empty(variable.name)},
          {"type", variable.argument != 0 ? Json(plain_name(variable.type)) : Json()},
          {"argument", variable.argument != 0 ? Json(variable.argument) : Json()},
          {"subprogram", variable.owner != nullptr ? Json(variable.owner->name) : Json()}};
}

Json instruction_json(const Function& function, const Instruction& instruction) {
  const bool is_code = !function.section.empty();
  const std::optional<uint32_t> mapped = instruction.mapped_operation();
  const bool is_text = capabilities(function).text_lines;
  const Json ptx = {{"line", instruction.ptx_line()},
                    {"op", null_if_empty(instruction.op)},
                    {"kind", kind_json(instruction.ptx_kind())}};
  return {{"op", is_code ? Json() : null_if_empty(instruction.op)},
          {"kind", kind_json(instruction.kind)},
          {"callee", null_if_empty(instruction.callee())},
          {"artifact_line", is_text ? Json(instruction.begin) : Json()},
          {"ptx", instruction.ptx_line() != 0 ? ptx : Json()},
          {"value", instruction.constant() != nullptr
                        ? literal_json(instruction.constant()->shortest_literal())
                        : Json()},
          {"section", null_if_empty(function.section)},
          {"begin", is_code ? Json(instruction.begin) : Json()},
          {"end", is_code ? Json(instruction.end) : Json()},
          {"mapped_op",
           mapped ? Json{{"index", *mapped}, {"op", function.code->listed_operations()[*mapped]}}
                  : Json()},
          {"chain", chain_json(instruction.chain)}};
}

Json scope_json(const Scope& scope) {
  return {{"subprogram", subprogram_json(scope.callee)},
          {"begin", scope.hull().begin},
          {"end", scope.hull().end},
          {"call_path", chain_json(scope.call_path)}};
}

Json function_json(const Function& function) {
  return {{"symbol", function.symbol},
          {"kernel", function.is_kernel},
          {"mode", to_string(function.debug.mode)},
          {"subprogram", subprogram_json(function.debug.subprogram)},
          {"signature", signature_json(function.debug.signature)},
          {"variables", json_array(briefly_listed_variables(function), variable_json)},
          {"sites", json_array(function.instructions,
                               [&](const Instruction& instruction) {
                                 return instruction_json(function, instruction);
                               })},
          {"inlined_scopes", json_array(function.debug.inlined_calls(), scope_json)}};
}

Json tool_json(const Tool& tool) {
  return {{"name", tool.name}, {"version", null_if_empty(tool.version)}};
}

Json artifact_json(const Artifact& artifact, bool with_variables) {
  Json described = {
      {"path", artifact.path},
      {"member", null_if_empty(artifact.member)},
      {"kind", to_string(artifact.stage)},
      {"version", null_if_empty(artifact.format_version)},
      {"arch", null_if_empty(artifact.arch)},
      {"mode", to_string(artifact.mode)},
      {"tools", json_array(artifact.tools, tool_json)},
      {"irregularities",
       json_array(artifact.irregularities, [](const Irregularity& one) { return one.detail; })}};
  described["functions"] = json_array(artifact.functions, function_json);
  if (!with_variables) return described;
  TypeWriter types;
  for (size_t index = 0; index < artifact.functions.size(); ++index)
    described["functions"][index]["graph"] = scope_tree_json(artifact.functions[index], types);
  described["globals"] = globals_json(artifact, types);
  described["types"] = types.table();
  return described;
}

}  // namespace

std::string dump_json(std::span<const Artifact> artifacts, bool with_variables) {
  Json root = {{"schema_version", kDumpSchemaVersion}};
  root["artifacts"] = json_array(
      artifacts, [&](const Artifact& one) { return artifact_json(one, with_variables); });
  return to_text(root, -1) + '\n';
}

}  // namespace plumbline
