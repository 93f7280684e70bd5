#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "manifest/json_forms.h"
#include "manifest/manifest.h"
#include "manifest/pin_lists.h"
#include "support/json.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string json_string(const std::string& text) {
  return to_text(Json(text), -1);
}

std::string frame_text(const FramePattern& frame) {
  if (frame.is_gap) return json_string("...");
  if (!frame.anchor.empty()) return json_string(frame.anchor);
  std::vector<std::string> fields;
  const Json all = frame_json(frame);
  for (const auto& [key, value] : all.items()) {
    if (!value.is_null()) fields.push_back(fmt::format("\"{}\": {}", key, to_text(value, -1)));
  }
  return "{" + join(fields, ", ") + "}";
}

std::string chain_text(const ChainPattern& chain) {
  return "[" + join(chain, ", ", frame_text) + "]";
}

std::string entry_text(const ManifestEntry& entry) {
  std::string text = "    {";
  if (!entry.op.empty()) text += fmt::format("\"op\": {}, ", json_string(entry.op));
  if (entry.value) text += fmt::format("\"value\": {}, ", to_text(literal_json(*entry.value), -1));
  if (entry.exact) text += "\"exact\": true, ";
  if (entry.may_vanish) text += "\"may_vanish\": true, ";
  const auto line_of = [](const ChainPattern& chain) { return "      " + chain_text(chain); };
  return text + "\"chains\": [\n" + join(entry.chains, ",\n", line_of) + "\n    ]}";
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

std::string kernel_text(const ManifestKernel& kernel) {
  std::string signature;
  if (kernel.returns) signature += fmt::format("\"returns\": {}, ", json_string(*kernel.returns));
  if (kernel.parameters) {
    signature += fmt::format("\"parameters\": [\n{}\n  ], ",
                             join(*kernel.parameters, ",\n", [](const ManifestParameter& one) {
                               return fmt::format(R"(    {{"name": {}, "type": {}}})",
                                                  json_string(one.name), json_string(one.type));
                             }));
  }
  return fmt::format("  {{\"name\": {}, {}\"expect\": [\n{}\n  ]{}{}{}}}", json_string(kernel.name),
                     signature, join(kernel.expect, ",\n", entry_text),
                     list_text("operations", join(kernel.operations, ",\n", run_text)),
                     kernel.flow.empty() ? "" : ", \"flow\": " + json_string(kernel.flow),
                     list_text("builds", join(kernel.builds, ",\n", build_text)));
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

}  // namespace

std::string write_manifest(const Manifest& manifest) {
  return fmt::format("{{\"schema_version\": {}, \"sources\": [{}], {}{}\"kernels\": [\n{}\n]{}}}\n",
                     kManifestSchemaVersion, join(manifest.sources, ", ", json_string),
                     manifest.merges_as_error ? R"("debug_version_merge": "error", )" : "",
                     manifest.fold_frames ? R"("fold_frames": true, )" : "",
                     join(manifest.kernels, ",\n", kernel_text),
                     manifest.code.empty() ? ""
                                           : fmt::format(", \"code\": [\n{}\n]",
                                                         join(manifest.code, ",\n", pin_text)));
}

}  // namespace plumbline
