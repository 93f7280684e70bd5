#include "manifest/read_variables.h"

#include "manifest/json_forms.h"
#include "manifest/match_variables.h"
#include "support/json_output.h"

namespace plumbline {
namespace {

FramePattern read_line_frame(const JsonInput& input, const FrameReader& read_frame) {
  FramePattern frame = read_frame(input);
  if (!frame.line && !frame.is_lost()) input.reject("expected an anchor, or a frame with a line");
  return frame;
}

std::vector<FramePattern> lines_at(const JsonInput& input, const std::string& key,
                                   const FrameReader& read_frame) {
  std::vector<FramePattern> lines;
  if (const auto list = input.find(key)) {
    for (const JsonInput& item : list->nonempty_items())
      lines.push_back(read_line_frame(item, read_frame));
  }
  return lines;
}

ManifestVariable read_variable(const JsonInput& input, TypePatternReader& types,
                               const FrameReader& read_frame) {
  ManifestVariable variable{
      .place = input.place(),
      .name = input.at("name").string(),
      .scope = word_at(input, "scope", parse_variable_scope, "function, block or global"),
      .address_class = address_class_at(input),
      .storage = word_at(input, "storage", parse_storage_kind,
                         "register, frame, parameter, symbol, indirect or constant"),
      .available_at = lines_at(input, "available_at", read_frame),
      .out_of_scope_at = lines_at(input, "out_of_scope_at", read_frame)};
  if (const auto function = input.find("function")) variable.function = function->string();
  if (const auto argument = input.find("argument")) variable.argument = argument->number();
  if (const auto type = input.find("type")) variable.type = types.read(*type);
  if (const auto declared = input.find("declared"))
    variable.declared = read_line_frame(*declared, read_frame);
  if (const auto locations = input.find("locations")) variable.locations = locations->string();
  if (const auto ranges = input.find("ranges")) variable.ranges = ranges->string();
  return variable;
}

}  // namespace

std::vector<ManifestVariable> read_variables(const JsonInput& list, TypePatternReader& types,
                                             const FrameReader& read_frame) {
  std::vector<ManifestVariable> variables;
  for (const JsonInput& input : list.nonempty_items()) {
    const std::optional<JsonInput> absent = input.find("absent");
    const bool is_absent = absent && absent->boolean();
    if (is_absent) {
      input.allow_keys({"name", "function", "absent", "reason"});
    } else {
      input.allow_keys({"name", "function", "absent", "reason", "argument", "type", "scope",
                        "address_class", "storage", "declared", "available_at", "out_of_scope_at"});
    }
    ManifestVariable& variable = variables.emplace_back(read_variable(input, types, read_frame));
    variable.is_absent = is_absent;
    variable.text = to_text(input.raw(), -1);
  }
  return variables;
}

RecordedBuild read_recorded_build(const JsonInput& input, TypeTable& types,
                                  const FrameReader& read_frame) {
  input.allow_keys({"build", "types", "functions"});
  TypePatternReader reader(types);
  reader.read_table(input.at("types"));
  RecordedBuild build{input.at("build").string()};
  for (const JsonInput& item : input.at("functions").nonempty_items()) {
    item.allow_keys({"function", "digest", "registers", "variables"});
    RecordedFunction& function =
        build.functions.emplace_back(RecordedFunction{item.at("function").string(),
                                                      item.at("digest").string(),
                                                      item.at("registers").string(),
                                                      {},
                                                      item.place()});
    for (const JsonInput& variable : item.at("variables").items()) {
      variable.allow_keys({"name", "function", "argument", "type", "scope", "address_class",
                           "declared", "available_at", "locations", "ranges"});
      function.variables.push_back(read_variable(variable, reader, read_frame));
    }
  }
  return build;
}

}  // namespace plumbline
