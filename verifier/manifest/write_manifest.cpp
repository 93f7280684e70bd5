#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "manifest/json_forms.h"
#include "manifest/manifest.h"
#include "manifest/match_variables.h"
#include "manifest/pin_lists.h"
#include "manifest/type_patterns.h"
#include "support/json.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string json_string(const std::string& text) {
  return to_text(Json(text), -1);
}

std::string frame_text(FramePattern frame) {
  if (frame.is_gap) return json_string("...");
  if (!frame.anchor.empty() && !frame.lines_after) return json_string(frame.anchor);
  std::vector<std::string> fields;
  if (!frame.anchor.empty()) {
    frame.file.reset();
    frame.line.reset();
    fields.push_back("\"at\": " + json_string(frame.anchor));
    if (frame.lines_after > 0U)
      fields.push_back(fmt::format("\"lines_after\": {}", frame.lines_after.value_or(0)));
  }
  const Json all = frame_json(frame);
  for (const auto& [key, value] : all.items()) {
    if (!value.is_null()) fields.push_back(fmt::format("\"{}\": {}", key, to_text(value, -1)));
  }
  return "{" + join(fields, ", ") + "}";
}

std::string chain_text(const ChainPattern& chain) {
  return "[" + join(chain, ", ", frame_text) + "]";
}

/// With its comma. Nothing for an empty one.
std::string field_text(std::string_view key, const std::string& value) {
  return value.empty() ? "" : fmt::format("\"{}\": {}, ", key, json_string(value));
}

std::string entry_text(const ManifestEntry& entry) {
  std::string text = "    {" + field_text("reason", entry.reason) + field_text("op", entry.op);
  if (entry.value) text += fmt::format("\"value\": {}, ", to_text(literal_json(*entry.value), -1));
  if (entry.exact) text += "\"exact\": true, ";
  if (entry.may_vanish) text += "\"may_vanish\": true, ";
  const auto line_of = [](const ChainPattern& chain) { return "      " + chain_text(chain); };
  return text + "\"chains\": [\n" + join(entry.chains, ",\n", line_of) + "\n    ]}";
}

std::string expected_text(const ExpectedFinding& expected) {
  return fmt::format(
      "  {{{}{}{}{}\"reason\": {}}}", field_text("rule", expected.rule),
      field_text("kernel", expected.kernel),
      field_text("stage", std::string(expected.stage ? to_string(*expected.stage) : "")),
      expected.chain.empty() ? "" : "\"chain\": " + chain_text(expected.chain) + ", ",
      json_string(expected.reason));
}

std::string run_text(const OperationRun& run) {
  std::string text = fmt::format(R"(    {{"ops": "{}")", join(run.ops, " "));
  if (!run.chain.empty()) text += ", \"chain\": " + chain_text(run.chain);
  if (!run.columns.empty())
    text += fmt::format(", \"columns\": [{}]", fmt::join(run.columns, ", "));
  return text + (run.leaves_scope_file ? ", \"leaves_scope_file\": true}" : "}");
}

std::string build_text(const SeenBuild& build) {
  return fmt::format(R"(    {{"code": {}, "faulty_effects": [{}]}})", json_string(build.code),
                     fmt::join(build.faulty_effects, ", "));
}

/// Nothing for an empty list.
std::string list_text(std::string_view key, const std::string& items) {
  return items.empty() ? "" : fmt::format(", \"{}\": [\n{}\n  ]", key, items);
}

std::string parameter_text(const ManifestParameter& parameter) {
  if (parameter.type.empty()) return "    " + json_string(parameter.name);
  return fmt::format(R"(    {{"name": {}, "type": {}}})", json_string(parameter.name),
                     json_string(parameter.type));
}

std::string kernel_text(const ManifestKernel& kernel) {
  std::string text = "  {\"name\": " + json_string(kernel.name);
  if (kernel.returns) text += ", \"returns\": " + json_string(*kernel.returns);
  if (kernel.parameters)
    text += fmt::format(", \"parameters\": [\n{}\n  ]",
                        join(*kernel.parameters, ",\n", parameter_text));
  if (!kernel.order.empty()) text += ", \"order\": " + chain_text(kernel.order);
  text += list_text("variables", join(kernel.variables, ",\n", [](const ManifestVariable& one) {
                      return "    " + one.text;
                    }));
  text += list_text("forbid", join(kernel.forbid, ",\n", entry_text)) +
          list_text("expect", join(kernel.expect, ",\n", entry_text));
  if (!kernel.recorded.empty())
    text += ", \"recorded\": " + json_string(join(kernel.recorded, " "));
  text += list_text("operations", join(kernel.operations, ",\n", run_text));
  if (!kernel.flow.empty()) text += ", \"flow\": " + json_string(kernel.flow);
  return text + list_text("builds", join(kernel.builds, ",\n", build_text)) + "}";
}

std::string pinned_location_text(const PinnedLocation& location) {
  const std::string columns = join(location.columns, ", ", [](std::optional<int64_t> column) {
    return column ? std::to_string(*column) : "null";
  });
  return fmt::format(R"(    {{"chain": {}{}}})", chain_text(location.chain),
                     columns.empty() ? "" : fmt::format(R"(, "columns": [{}])", columns));
}

std::string pin_text(const PinnedCode& pin) {
  return fmt::format(
      "  {{\"function\": {}, \"build\": {}, \"digest\": {}, \"locations\": [\n{}\n  ], \"rows\": "
      "\"{}\"{}}}",
      json_string(pin.function), json_string(pin.build), json_string(pin.digest),
      join(pin.locations, ",\n", pinned_location_text), rows_text(pin),
      pin.calls.empty() ? "" : fmt::format(R"(, "calls": "{}")", calls_text(pin)));
}

std::string recorded_variable_text(const ManifestVariable& variable, TypeWriter& types) {
  std::string text =
      "      {" + field_text("name", variable.name) + field_text("function", variable.function);
  if (variable.argument) text += fmt::format("\"argument\": {}, ", *variable.argument);
  text += field_text("type", types.name_of(variable.type));
  if (variable.scope) text += field_text("scope", std::string(to_string(*variable.scope)));
  if (variable.address_class)
    text += field_text("address_class", std::string(to_string(*variable.address_class)));
  if (variable.declared) text += "\"declared\": " + frame_text(*variable.declared) + ", ";
  if (!variable.available_at.empty())
    text += "\"available_at\": " + chain_text(variable.available_at) + ", ";
  return text + field_text("locations", variable.locations) +
         "\"ranges\": " + json_string(variable.ranges) + "}";
}

std::string recorded_build_text(const RecordedBuild& build) {
  TypeWriter types;
  const std::string functions = join(build.functions, ",\n", [&](const RecordedFunction& function) {
    return fmt::format(
        "    {{{}{}{}\"variables\": [\n{}\n    ]}}", field_text("function", function.function),
        field_text("digest", function.digest), field_text("registers", function.registers),
        join(function.variables, ",\n",
             [&](const ManifestVariable& one) { return recorded_variable_text(one, types); }));
  });
  const Json table = types.table();
  const std::string entries = join(table.items(), ",\n", [](const auto& entry) {
    return fmt::format("    {}: {}", json_string(entry.key()), to_text(entry.value(), -1));
  });
  return fmt::format("  {{{}\"types\": {{\n{}\n  }}{}}}", field_text("build", build.build), entries,
                     list_text("functions", functions));
}

}  // namespace

std::string write_manifest(const Manifest& manifest) {
  std::string text = fmt::format(R"({{{}"schema_version": {}, "sources": [{}], )",
                                 field_text("$schema", manifest.schema), kManifestSchemaVersion,
                                 join(manifest.sources, ", ", json_string));
  if (manifest.mode) text += field_text("mode", std::string(to_string(*manifest.mode)));
  if (manifest.files)
    text += fmt::format("\"files\": [{}], ", join(*manifest.files, ", ", json_string));
  if (manifest.merges_as_error) text += R"("debug_version_merge": "error", )";
  if (manifest.fold_frames) text += R"("fold_frames": true, )";
  if (!manifest.expected_findings.empty())
    text += fmt::format("\"expected_findings\": [\n{}\n], ",
                        join(manifest.expected_findings, ",\n", expected_text));
  if (!manifest.types_text.empty()) text += "\"types\": " + manifest.types_text + ", ";
  text += fmt::format("\"kernels\": [\n{}\n]", join(manifest.kernels, ",\n", kernel_text));
  if (!manifest.code.empty())
    text += fmt::format(", \"code\": [\n{}\n]", join(manifest.code, ",\n", pin_text));
  if (!manifest.recorded_variables.empty())
    text += fmt::format(", \"recorded_variables\": [\n{}\n]",
                        join(manifest.recorded_variables, ",\n", recorded_build_text));
  return text + "}\n";
}

}  // namespace plumbline
