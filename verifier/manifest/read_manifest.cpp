#include <algorithm>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "manifest/anchors.h"
#include "manifest/manifest.h"
#include "manifest/moved_source.h"
#include "manifest/pin_lists.h"
#include "manifest/read_variables.h"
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
  if (const std::optional<InstructionKind> kind = parse_operation_kind(entry.op)) {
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

ManifestParameter read_parameter(const JsonInput& input) {
  if (input.is_string()) return {input.string()};
  input.allow_keys({"name", "type"});
  const std::optional<JsonInput> type = input.find("type");
  return {input.at("name").string(), type ? type->string() : ""};
}

void read_signature(const JsonInput& input, ManifestKernel& kernel) {
  if (const auto returns = input.find("returns")) {
    kernel.returns = returns->string();
    kernel.signature_place = returns->place();
  }
  if (const auto parameters = input.find("parameters")) {
    std::vector<ManifestParameter>& promised = kernel.parameters.emplace();
    for (const JsonInput& parameter : parameters->items())
      promised.push_back(read_parameter(parameter));
    kernel.signature_place = kernel.returns ? input.place() : parameters->place();
  }
}

SeenBuild read_build(const JsonInput& input) {
  input.allow_keys({"code", "faulty_effects"});
  SeenBuild build{input.at("code").string()};
  for (const JsonInput& effect : input.at("faulty_effects").items())
    build.faulty_effects.push_back(effect.number());
  return build;
}

void add_anchored_functions(const Json& value, std::set<std::string>& functions) {
  if (value.is_structured()) {
    for (const Json& part : value) add_anchored_functions(part, functions);
  } else if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (const size_t end = text.find(": "); end != std::string::npos)
      functions.insert(text.substr(0, std::min(end, text.find('#'))));
  }
}

class ManifestReader {
 public:
  ManifestReader(Manifest& manifest, const JsonInput& root, bool is_outdated)
      : manifest_(manifest), root_(root), is_outdated_(is_outdated) {}

  void read() {
    const JsonInput& root = root_;
    root.require_schema_version(kManifestSchemaVersion);
    root.allow_keys({"$schema", "schema_version", "sources", "kernels", "mode", kMergePlace,
                     kFilesPlace, "fold_frames", "expected_findings", "code", "types",
                     "recorded_variables"});
    if (const std::optional<JsonInput> sources = root.find("sources")) {
      for (const JsonInput& source : sources->items()) {
        add_once(manifest_.sources, normal_path(source.string()));
      }
    }
    if (const auto schema = root.find("$schema"); schema && schema->is_string())
      manifest_.schema = schema->raw().get<std::string>();
    read_settings(root);
    if (const auto expected = root.find("expected_findings")) {
      for (const JsonInput& finding : expected->items())
        manifest_.expected_findings.push_back(read_expected(finding));
    }
    if (const auto code = root.find("code")) {
      for (const JsonInput& pin : code->nonempty_items()) manifest_.code.push_back(read_pin(pin));
    }
    read_types_and_variables();
    const bool says_more = manifest_.mode || manifest_.merges_as_error || manifest_.files ||
                           root.find("expected_findings");
    if (says_more && !root.find("kernels")) return;
    for (const JsonInput& kernel : root.at("kernels").nonempty_items())
      manifest_.kernels.push_back(read_kernel(kernel));
  }

 private:
  FrameReader frame_reader() {
    return [this](const JsonInput& input) { return read_frame(input); };
  }

  void read_types_and_variables() {
    if (const auto types = root_.find("types")) {
      types_.read_table(*types);
      manifest_.types_text = to_text(types->raw(), -1);
    }
    if (const auto builds = root_.find("recorded_variables")) {
      for (const JsonInput& build : builds->nonempty_items())
        manifest_.recorded_variables.push_back(
            read_recorded_build(build, manifest_.types, frame_reader()));
    }
  }

  void read_settings(const JsonInput& root) {
    if (const auto mode = root.find("mode")) {
      manifest_.mode = parse_mode(mode->string());
      if (!manifest_.mode) mode->reject("expected none, line or full");
    }
    if (const auto merge = root.find(std::string(kMergePlace))) {
      if (merge->string() != "error") merge->reject(R"(expected "error")");
      manifest_.merges_as_error = true;
    }
    if (const auto files = root.find(std::string(kFilesPlace))) {
      std::vector<std::string>& patterns = manifest_.files.emplace();
      for (const JsonInput& file : files->items()) patterns.push_back(normal_path(file.string()));
    }
    if (const auto fold = root.find("fold_frames")) {
      manifest_.fold_frames = fold->boolean();
      if (manifest_.fold_frames && manifest_.sources.empty())
        fold->reject(R"(needs the manifest to list "sources")");
    }
  }

  ExpectedFinding read_expected(const JsonInput& input) {
    input.allow_keys({"rule", "reason", "kernel", "stage", "chain"});
    ExpectedFinding expected{input.place(), input.at("rule").string(), input.at("reason").string()};
    if (const auto kernel = input.find("kernel")) expected.kernel = kernel->string();
    if (const auto stage = input.find("stage")) {
      expected.stage = parse_stage(stage->string());
      if (!expected.stage) stage->reject("expected bytecode, llvm-ir, ptx or cubin");
    }
    if (const auto chain = input.find("chain")) expected.chain = read_chain(*chain);
    return expected;
  }

  ManifestKernel read_kernel(const JsonInput& input) {
    input.allow_keys({"name", "expect", "forbid", "order", "returns", "parameters", "operations",
                      "flow", "builds", "recorded", "variables"});
    ManifestKernel kernel{input.at("name").string()};
    read_signature(input, kernel);
    if (const auto variables = input.find("variables"))
      kernel.variables = read_variables(*variables, types_, frame_reader());
    if (const auto order = input.find("order")) read_order(*order, kernel);
    if (const auto forbid = input.find("forbid")) {
      for (const JsonInput& entry : forbid->nonempty_items()) {
        entry.allow_keys({"op", "value", "chains", "reason"});
        kernel.forbid.push_back(read_entry(entry));
      }
    }
    if (const auto operations = input.find("operations")) {
      kernel.operations_place = operations->place();
      for (const JsonInput& run : operations->nonempty_items())
        kernel.operations.push_back(read_run(run));
    }
    if (const auto flow = input.find("flow")) kernel.flow = flow->string();
    if (const auto recorded = input.find("recorded")) {
      const std::string marks = recorded->string();
      for (const std::string_view mark : split(marks, ' ')) kernel.recorded.emplace_back(mark);
    }
    if (const auto builds = input.find("builds")) {
      for (const JsonInput& build : builds->nonempty_items())
        kernel.builds.push_back(read_build(build));
    }
    const bool says_more = !kernel.signature_place.empty() || !kernel.order.empty() ||
                           !kernel.forbid.empty() || !kernel.variables.empty();
    if (says_more && !input.find("expect")) return kernel;
    for (const JsonInput& entry : input.at("expect").nonempty_items())
      kernel.expect.push_back(read_entry(entry));
    return kernel;
  }

  OperationRun read_run(const JsonInput& input) {
    input.allow_keys({"ops", "chain", "columns", "leaves_scope_file"});
    OperationRun run;
    const std::string ops = input.at("ops").string();
    for (const std::string_view op : split(ops, ' ')) {
      if (op != kEntryOperation && tileir::find_operation(op) == nullptr)
        input.at("ops").reject(fmt::format("\"{}\" is not a Tile IR operation", op));
      run.ops.emplace_back(op);
    }
    if (const auto chain = input.find("chain")) run.chain = read_chain(*chain);
    if (const auto columns = input.find("columns")) {
      for (const JsonInput& column : columns->nonempty_items()) {
        if (!column.raw().is_number_integer()) column.reject("expected a whole number");
        run.columns.push_back(column.raw().get<int64_t>());
      }
      if (run.columns.size() != run.chain.size()) columns->reject("expected one for each frame");
    }
    if (const auto leaves = input.find("leaves_scope_file"))
      run.leaves_scope_file = leaves->boolean();
    return run;
  }

  PinnedCode read_pin(const JsonInput& input) {
    input.allow_keys({"function", "build", "digest", "locations", "rows", "calls"});
    PinnedCode pin{.function = input.at("function").string(),
                   .build = input.at("build").string(),
                   .digest = input.at("digest").string(),
                   .place = input.place()};
    for (const JsonInput& location : input.at("locations").items())
      pin.locations.push_back(read_pinned_location(location));
    read_rows(input.at("rows"), pin);
    if (const auto calls = input.find("calls")) read_calls(*calls, pin);
    return pin;
  }

  PinnedLocation read_pinned_location(const JsonInput& input) {
    input.allow_keys({"chain", "columns"});
    PinnedLocation location{read_chain(input.at("chain"))};
    const std::optional<JsonInput> columns = input.find("columns");
    if (!columns) return location;
    for (const JsonInput& column : columns->nonempty_items()) {
      const Json& value = column.raw();
      if (!value.is_null() && !value.is_number_integer())
        column.reject("expected a whole number or null");
      location.columns.push_back(value.is_null() ? std::nullopt
                                                 : std::optional(value.get<int64_t>()));
    }
    if (location.columns.size() != location.chain.size())
      columns->reject("expected one for each frame");
    return location;
  }

  void read_order(const JsonInput& input, ManifestKernel& kernel) {
    kernel.order_place = input.place();
    for (const JsonInput& item : input.nonempty_items()) {
      const FramePattern frame = read_frame(item);
      if (!frame.line && !frame.is_lost()) item.reject("an order needs the line of each item");
      if (frame.line && !kernel.order.empty() && kernel.order.back().position() == frame.position())
        item.reject("a line that repeats at once counts once");
      kernel.order.push_back(frame);
    }
  }

  ManifestEntry read_entry(const JsonInput& input) {
    input.allow_keys({"op", "value", "exact", "may_vanish", "chains", "reason"});
    ManifestEntry entry{.place = input.place()};
    if (const auto op = input.find("op")) read_selection(*op, entry);
    if (const auto value = input.find("value")) entry.value = read_value(*value);
    if (const auto reason = input.find("reason")) entry.reason = reason->string();
    if (const auto exact = input.find("exact")) entry.exact = exact->boolean();
    if (const auto may_vanish = input.find("may_vanish")) entry.may_vanish = may_vanish->boolean();
    for (const JsonInput& chain : input.at("chains").nonempty_items())
      entry.chains.push_back(read_chain(chain));
    return entry;
  }

  ChainPattern read_chain(const JsonInput& input) {
    ChainPattern pattern;
    for (const JsonInput& frame : input.nonempty_items()) pattern.push_back(read_frame(frame));
    return pattern;
  }

  FramePattern read_frame(const JsonInput& input) {
    if (input.is_string()) {
      const std::string text = input.string();
      if (text == "...") return {.is_gap = true};
      return resolve(input);
    }
    input.allow_keys({"subprogram", "linkage_name", "file", "line", "column", "definition_line",
                      "at", "lines_after"});
    FramePattern frame;
    if (const auto anchor = input.find("at")) {
      if (input.find("file") || input.find("line"))
        anchor->reject("gives the file and the line itself");
      const std::optional<JsonInput> after = input.find("lines_after");
      frame = after_anchor(resolve(*anchor), after ? after->number() : 0);
    } else if (const auto after = input.find("lines_after")) {
      after->reject(R"(needs "at")");
    }
    if (const auto name = input.find("subprogram")) frame.subprogram = name->string();
    if (const auto name = input.find("linkage_name")) frame.linkage_name = name->string();
    if (const auto file = input.find("file")) frame.file = normal_path(file->string());
    if (const auto line = input.find("line")) frame.line = line->number();
    if (const auto column = input.find("column")) frame.column = column->number();
    if (const auto line = input.find("definition_line")) frame.definition_line = line->number();
    return frame;
  }

  FramePattern resolve(const JsonInput& anchor) {
    load_sources();
    const std::string text = anchor.string();
    try {
      FramePattern frame = anchors_.resolve(text);
      if (frame.last_line) manifest_.reformatted.insert(text);
      return frame;
    } catch (const Error& error) {
      if (is_outdated_) return {.anchor = text};
      fail("{}: {}", anchor.place(), error.what());
    }
  }

  void add_source(const std::string& name) {
    const std::string path = path_under(manifest_.root, name);
    files_.emplace_back(path, within("sources", [&] { return read_text_file(path); }));
    anchors_.add_source(name, files_.back());
  }

  /// The functions that anchors name, and no source so far defines.
  std::set<std::string> missing_functions() const {
    std::set<std::string> functions;
    add_anchored_functions(root_.raw(), functions);
    std::erase_if(functions, [&](const std::string& function) {
      return std::ranges::any_of(
          files_, [&](const SourceFile& file) { return !file.lines_of(function).empty(); });
    });
    return functions;
  }

  /// Only anchors need the sources, so a manifest without any works away from its checkout.
  void load_sources() {
    if (std::exchange(has_loaded_, true)) return;
    std::vector<std::string*> gone;
    for (std::string& name : manifest_.sources) {
      std::error_code error;
      const bool is_gone =
          !std::filesystem::exists(path_under(manifest_.root, name), error) && !error;
      is_gone ? gone.push_back(&name) : add_source(name);
    }
    for (std::string* name : gone) {
      const auto moved = within(
          "sources", [&] { return find_moved_source(manifest_.root, *name, missing_functions()); });
      if (moved) *name = *moved;
      if (moved || !is_outdated_) add_source(*name);
    }
  }

  Manifest& manifest_;
  const JsonInput& root_;
  bool is_outdated_;
  TypePatternReader types_{manifest_.types};
  bool has_loaded_ = false;
  std::deque<SourceFile> files_;
  Anchors anchors_;
};

Manifest read_manifest_file(const std::string& path, const std::string& source_root,
                            bool is_outdated) {
  Manifest manifest{.path = path,
                    .root = source_root.empty() ? std::filesystem::path(path).parent_path().string()
                                                : source_root};
  const std::string text = read_text_file(path);
  within(path, [&] { ManifestReader(manifest, JsonInput::parse(text), is_outdated).read(); });
  return manifest;
}

}  // namespace

Manifest read_manifest(const std::string& path, const std::string& source_root) {
  return read_manifest_file(path, source_root, false);
}

Manifest read_outdated_manifest(const std::string& path, const std::string& source_root) {
  return read_manifest_file(path, source_root, true);
}

}  // namespace plumbline
