#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "manifest/manifest.h"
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
  const auto add = [&](std::string_view key, const auto& value) {
    if (value) fields.push_back(fmt::format("\"{}\": {}", key, to_text(Json(*value), -1)));
  };
  add("subprogram", frame.subprogram);
  add("linkage_name", frame.linkage_name);
  add("file", frame.file);
  add("line", frame.line);
  add("column", frame.column);
  add("definition_line", frame.definition_line);
  return "{" + join(fields, ", ") + "}";
}

std::string entry_text(const ManifestEntry& entry) {
  std::string text = "    {";
  if (!entry.op.empty()) text += fmt::format("\"op\": {}, ", json_string(entry.op));
  if (entry.value) {
    const auto* real = std::get_if<double>(&*entry.value);
    const std::string number = to_string(*entry.value);
    text += fmt::format("\"value\": {}, ",
                        real == nullptr || std::isfinite(*real) ? number : json_string(number));
  }
  if (entry.exact) text += "\"exact\": true, ";
  if (entry.may_vanish) text += "\"may_vanish\": true, ";
  std::vector<std::string> chains;
  for (const ChainPattern& chain : entry.chains) {
    chains.push_back("      [" + join(chain, ", ", frame_text) + "]");
  }
  return text + "\"chains\": [\n" + join(chains, ",\n") + "\n    ]}";
}

std::string kernel_text(const ManifestKernel& kernel) {
  return fmt::format("  {{\"name\": {}, \"expect\": [\n{}\n  ]}}", json_string(kernel.name),
                     join(kernel.expect, ",\n", entry_text));
}

}  // namespace

std::string write_manifest(const Manifest& manifest) {
  return fmt::format("{{\"schema_version\": {}, \"sources\": [{}], \"kernels\": [\n{}\n]}}\n",
                     kManifestSchemaVersion, join(manifest.sources, ", ", json_string),
                     join(manifest.kernels, ",\n", kernel_text));
}

}  // namespace plumbline
