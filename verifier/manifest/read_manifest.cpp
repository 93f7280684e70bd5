#include <cstdlib>
#include <deque>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "manifest/anchors.h"
#include "manifest/manifest.h"
#include "readers/bytecode/bytecode_reader.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"
#include "support/text.h"

namespace plumbline {
namespace {

Literal read_value(const JsonInput& input) {
  const Json& value = input.raw();
  if (value.is_boolean()) return int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX) {
    input.reject("write a 64-bit integer this large as the negative number with the same bits");
  }
  if (value.is_number_integer()) return value.get<int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value != "inf" && value != "-inf" && value != "nan") {
    input.reject(R"(expected a number, a boolean, "inf", "-inf" or "nan")");
  }
  return std::strtod(input.string().c_str(), nullptr);
}

void read_selection(const JsonInput& op, ManifestEntry& entry) {
  entry.op = op.string();
  if (const std::optional<SiteKind> kind = parse_operation_kind(entry.op)) {
    entry.kind = *kind;
  } else if (const tileir::OperationSpec* operation = tileir::find_operation(entry.op)) {
    entry.op = operation->name;
    entry.kind = kind_of(*operation);
  } else {
    op.reject(fmt::format(
        "\"{}\" is neither a Tile IR operation nor one of load, store, atomic, assert, print, call",
        entry.op));
  }
}

class ManifestReader {
 public:
  explicit ManifestReader(Manifest& manifest) : manifest_(manifest) {}

  void read(const JsonInput& root) {
    root.require_schema_version(kManifestSchemaVersion);
    root.allow_keys({"$schema", "schema_version", "sources", "kernels"});
    if (const std::optional<JsonInput> sources = root.find("sources")) {
      for (const JsonInput& source : sources->items()) {
        add_once(manifest_.sources, normal_path(source.string()));
      }
    }
    for (const JsonInput& kernel : root.at("kernels").nonempty_items()) {
      kernel.allow_keys({"name", "expect"});
      manifest_.kernels.push_back({kernel.at("name").string()});
      for (const JsonInput& entry : kernel.at("expect").nonempty_items()) {
        manifest_.kernels.back().expect.push_back(read_entry(entry));
      }
    }
  }

 private:
  ManifestEntry read_entry(const JsonInput& input) {
    input.allow_keys({"op", "value", "exact", "may_vanish", "chains"});
    ManifestEntry entry{.place = input.place()};
    if (const auto op = input.find("op")) read_selection(*op, entry);
    if (const auto value = input.find("value")) entry.value = read_value(*value);
    if (const auto exact = input.find("exact")) entry.exact = exact->boolean();
    if (const auto may_vanish = input.find("may_vanish")) entry.may_vanish = may_vanish->boolean();
    for (const JsonInput& chain : input.at("chains").nonempty_items()) {
      ChainPattern& pattern = entry.chains.emplace_back();
      for (const JsonInput& frame : chain.nonempty_items()) pattern.push_back(read_frame(frame));
    }
    return entry;
  }

  FramePattern read_frame(const JsonInput& input) {
    if (input.is_string()) {
      const std::string text = input.string();
      if (text == "...") return {.is_gap = true};
      load_sources();
      return within(input.place(), [&] { return resolve_anchor(text, sources_); });
    }
    input.allow_keys({"subprogram", "linkage_name", "file", "line", "column", "definition_line"});
    FramePattern frame;
    if (const auto name = input.find("subprogram")) frame.subprogram = name->string();
    if (const auto name = input.find("linkage_name")) frame.linkage_name = name->string();
    if (const auto file = input.find("file")) frame.file = normal_path(file->string());
    if (const auto line = input.find("line")) frame.line = line->number();
    if (const auto column = input.find("column")) frame.column = column->number();
    if (const auto line = input.find("definition_line")) frame.definition_line = line->number();
    return frame;
  }

  /// Only anchors need the sources, so a manifest without any works away from its checkout.
  void load_sources() {
    while (sources_.size() < manifest_.sources.size()) {
      const std::string& name = manifest_.sources[sources_.size()];
      const std::string path = path_under(manifest_.root, name);
      files_.emplace_back(path, within("sources", [&] { return read_text_file(path); }));
      sources_.push_back({name, &files_.back()});
    }
  }

  Manifest& manifest_;
  std::deque<SourceFile> files_;
  std::vector<ListedSource> sources_;
};

}  // namespace

Manifest read_manifest(const std::string& path, const std::string& source_root) {
  Manifest manifest{.path = path,
                    .root = source_root.empty() ? std::filesystem::path(path).parent_path().string()
                                                : source_root};
  const std::string text = read_text_file(path);
  within(path, [&] { ManifestReader(manifest).read(JsonInput::parse(text)); });
  return manifest;
}

}  // namespace plumbline
