#include <algorithm>
#include <type_traits>

#include <nlohmann/json.hpp>

#include "report/report.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json.h"

namespace plumbline {
namespace {

/// Nothing for null, and for a field that an earlier release did not write.
template <typename Value>
std::optional<Value> maybe(const JsonInput& object, const std::string& key) {
  const std::optional<JsonInput> found = object.find(key);
  if (!found || found->raw().is_null()) return std::nullopt;
  try {
    return found->raw().get<Value>();
  } catch (const Json::exception&) {
    found->reject("has the wrong type");
  }
}

template <typename Value>
Value need(const JsonInput& object, const std::string& key) {
  std::optional<Value> value = maybe<Value>(object, key);
  if (!value) object.at(key).reject("must not be null");
  return std::move(*value);
}

std::string text(const JsonInput& object, const std::string& key) {
  return maybe<std::string>(object, key).value_or("");
}

template <typename Enum>
Enum named(const JsonInput& input, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (to_string(static_cast<Enum>(value)) == input.string()) return static_cast<Enum>(value);
  }
  input.reject(fmt::format("\"{}\" is not known to this release", input.string()));
}

size_t index(const JsonInput& input, size_t count) {
  if (input.number() >= count) input.reject("is not the index of anything");
  return input.number();
}

std::optional<size_t> maybe_index(const JsonInput& input, size_t count) {
  return input.raw().is_null() ? std::nullopt : std::optional(index(input, count));
}

template <typename Read>
auto each(const JsonInput& array, const Read& read) {
  std::vector<std::invoke_result_t<Read, JsonInput>> items;
  for (const JsonInput& item : array.items()) items.push_back(read(item));
  return items;
}

Fingerprint read_fingerprint(const JsonInput& input) {
  Fingerprint fingerprint;
  if (input.raw().is_null()) return fingerprint;
  for (const Component component : kComponentsWithLinker)
    fingerprint[component] = text(input, std::string(to_string(component)));
  return fingerprint;
}

std::optional<Share> read_share(const JsonInput& input) {
  if (input.raw().is_null()) return std::nullopt;
  return Share{input.at("kept").number(), input.at("total").number()};
}

/// Nothing for null, and for a field that an earlier release did not write.
template <typename Read>
auto read_if_there(const JsonInput& object, const std::string& key, const Read& read) {
  const std::optional<JsonInput> found = object.find(key);
  return found && !found->raw().is_null() ? std::optional(read(*found)) : std::nullopt;
}

std::vector<ReportLocation> read_locations(const JsonInput& input) {
  std::vector<ReportLocation> locations;
  std::vector<size_t> depths;
  for (const JsonInput& one : input.items()) {
    const std::optional<size_t> caller = maybe_index(one.at("caller"), locations.size());
    if (depths.emplace_back(caller ? depths[*caller] + 1 : 0) > kChainDepthLimit)
      one.reject("is nested too deeply");
    locations.push_back({caller, text(one, "subprogram"), text(one, "file"),
                         one.at("line").number(), need<size_t>(one, "count")});
  }
  return locations;
}

LinkCounts read_link_counts(const JsonInput& input) {
  return {named(input.at("from"), Stage::kCubin), named(input.at("to"), Stage::kCubin),
          need<size_t>(input, "exact"), need<size_t>(input, "one_of"),
          need<size_t>(input, "unknown")};
}

std::set<uint32_t> read_lines(const JsonInput& input) {
  const std::vector<uint32_t> lines =
      each(input, [](const JsonInput& one) { return one.number(); });
  return {lines.begin(), lines.end()};
}

std::vector<ReportVariable> read_variables(const JsonInput& list) {
  return each(list, [](const JsonInput& input) {
    return ReportVariable{need<std::string>(input, "name"),
                          need<std::string>(input, "type"),
                          text(input, "subprogram"),
                          input.at("argument").number(),
                          read_share(input.at("coverage")).value_or(Share()),
                          text(input, "file"),
                          read_lines(input.at("available_on")),
                          read_lines(input.at("unavailable_on"))};
  });
}

ReportFunction read_function(const JsonInput& input) {
  const JsonInput coverage = input.at("coverage");
  return {
      need<std::string>(input, "symbol"),
      input.at("kernel").boolean(),
      need<std::vector<std::string>>(input, "compared_with"),
      {read_share(coverage.at("chains")), read_share(coverage.at("calls")),
       read_share(coverage.at("manifest_chains"))},
      read_if_there(input, "locations", read_locations),
      input.find("links") ? each(input.at("links"), read_link_counts) : std::vector<LinkCounts>(),
      read_if_there(input, "variables", read_variables)};
}

/// The rest of the provenance is the toolchain.
std::vector<Tool> read_front_ends(const JsonInput& provenance) {
  std::vector<Tool> tools = each(provenance, [](const JsonInput& one) {
    return Tool{one.at("name").string(), text(one, "version")};
  });
  std::erase_if(tools, [](const Tool& tool) { return parse_component(tool.name).has_value(); });
  return tools;
}

ReportArtifact read_artifact_entry(const JsonInput& input) {
  return {.path = input.at("path").string(),
          .assembled = input.at("assembled").boolean(),
          .stage = named(input.at("kind"), Stage::kCubin),
          .format_version = text(input, "version"),
          .arch = text(input, "arch"),
          .mode = named(input.at("mode"), Mode::kFull),
          .toolchain = read_fingerprint(input.at("toolchain")),
          .functions = each(input.at("functions"), read_function),
          .member = text(input, "member"),
          .front_ends =
              read_if_there(input, "provenance", read_front_ends).value_or(std::vector<Tool>()),
          .build = maybe<size_t>(input, "build")};
}

ReportFolder read_folder(const JsonInput& input) {
  ReportFolder folder{input.at("path").string(), {}, need<size_t>(input, "other_files")};
  for (const JsonInput& one : input.at("builds").items())
    folder.builds[text(one, "cache")] = need<size_t>(one, "count");
  return folder;
}

ReportFrame read_frame(const JsonInput& input) {
  if (input.is_string()) return {{.is_gap = true}};
  return {{.subprogram = maybe<std::string>(input, "subprogram"),
           .linkage_name = maybe<std::string>(input, "linkage_name"),
           .file = maybe<std::string>(input, "file"),
           .line = maybe<uint32_t>(input, "line"),
           .column = maybe<uint32_t>(input, "column"),
           .definition_line = maybe<uint32_t>(input, "definition_line")},
          maybe<std::string>(input, "source"),
          maybe<std::string>(input, "path")};
}

Novelty read_novelty(const JsonInput& input) {
  return named(input, Novelty::kUnchanged);
}

ReportFinding read_finding(const JsonInput& input, const Report& report) {
  const auto place = [](const JsonInput& one) {
    return Place{one.at("path").string(), one.at("line").number()};
  };
  const auto chain = [](const JsonInput& one) { return each(one, read_frame); };
  const auto stage = [](const JsonInput& one) { return named(one, Stage::kCubin); };
  const auto images = [&](const JsonInput& all) {
    return each(all, [&](const JsonInput& one) { return index(one, report.artifacts.size()); });
  };
  const auto near_limitation = [](const JsonInput& one) {
    return NearLimitation{one.at("id").string(), one.at("command").string()};
  };
  return {
      .rule = input.at("rule").string(),
      .severity = named(input.at("severity"), Severity::kError),
      .message = input.at("message").string(),
      .limitation = maybe<std::string>(input, "limitation"),
      .cause = input.at("cause").number(),
      .artifact = index(input.at("artifact"), report.artifacts.size()),
      .function = maybe<std::string>(input, "function"),
      .manifest_entry = maybe<std::string>(input, "manifest_entry"),
      .chain = each(input.at("chain"), read_frame),
      .expected = each(input.at("expected"), read_frame),
      .is_exact = maybe<bool>(input, "expected_is_exact").value_or(false),
      .nearest = read_if_there(input, "nearest", chain),
      .count = need<size_t>(input, "count"),
      .offset = maybe<uint64_t>(input, "offset"),
      .artifact_line = maybe<uint64_t>(input, "artifact_line"),
      .first_stage = named(input.find("first_stage").value_or(input.at("stage")), Stage::kCubin),
      .introduced_in = read_if_there(input, "introduced_in", stage),
      .accepted = maybe<std::string>(input, "accepted"),
      .shape = {text(input, "symptom"), maybe<uint32_t>(input, "lines_late")},
      .place = read_if_there(input, "place", place),
      .novelty = read_if_there(input, "baseline_state", read_novelty),
      .fails = maybe<bool>(input, "fails").value_or(false),
      .other_images = read_if_there(input, "other_images", images).value_or(std::vector<size_t>()),
      .near_limitation = read_if_there(input, "near_limitation", near_limitation)};
}

NotChecked read_gap(const JsonInput& input, const Report& report) {
  const auto severity = [](const JsonInput& one) { return named(one, Severity::kError); };
  const GapKind& unnamed = kind_of(Gap::kUnnamed);
  return {.what = input.at("what").string(),
          .reason = input.at("reason").string(),
          .artifact = maybe_index(input.at("artifact"), report.artifacts.size()),
          .id = maybe<std::string>(input, "id").value_or(std::string(unnamed.id)),
          .severity = read_if_there(input, "severity", severity).value_or(unnamed.severity),
          .can_be_closed = maybe<bool>(input, "can_be_closed").value_or(unnamed.can_be_closed),
          .novelty = read_if_there(input, "baseline_state", read_novelty),
          .fails = maybe<bool>(input, "fails").value_or(false)};
}

ReportLimitation read_limitation(const JsonInput& input) {
  return {input.at("id").string(),    input.at("title").string(),  input.at("component").string(),
          input.at("cause").string(), input.at("remedy").string(), input.at("waived").number()};
}

size_t toolchain_named(const JsonInput& name, const Matrix& matrix) {
  const auto found = std::ranges::find(matrix.toolchains, name.string(), &MatrixToolchain::name);
  if (found == matrix.toolchains.end()) name.reject("is not a toolchain of the matrix");
  return found - matrix.toolchains.begin();
}

Cell read_cell(const JsonInput& input, const Matrix& matrix, const Report& report) {
  const auto operation = [](const JsonInput& one) {
    return OperationFate{one.at("op").string(), one.at("fate").string(),
                         need<std::vector<uint32_t>>(one, "lines_late")};
  };
  return {.row = index(input.at("row"), matrix.rows.size()),
          .toolchain = toolchain_named(input.at("toolchain"), matrix),
          .state = named(input.at("state"), CellState::kNotRun),
          .reason = text(input, "reason"),
          .rewritten_to = text(input, "rewritten_to"),
          .artifact = maybe_index(input.at("artifact"), report.artifacts.size()),
          .symptom = text(input, "symptom"),
          .limitation = maybe<std::string>(input, "limitation"),
          .operations = each(input.at("operations"), operation)};
}

Matrix read_matrix(const JsonInput& input, const Report& report) {
  const auto toolchain = [](const JsonInput& one) {
    return MatrixToolchain{one.at("name").string(), read_fingerprint(one.at("fingerprint"))};
  };
  const auto row = [](const JsonInput& one) {
    return MatrixRow{one.at("input").string(), one.at("arch").string(),
                     named(one.at("mode"), Mode::kFull), one.at("probe").boolean()};
  };
  Matrix matrix{.id = input.at("id").string(),
                .shard = input.at("shard").number(),
                .shards = input.at("shards").number(),
                .fails_on_warning = input.at("fail_on").string() == "warning",
                .toolchains = each(input.at("toolchains"), toolchain),
                .rows = each(input.at("rows"), row)};
  if (matrix.shard == 0 || matrix.shard > matrix.shards)
    input.at("shard").reject("is not one of the shards");
  matrix.upgrade = read_if_there(input, "upgrade", [&](const JsonInput& one) {
    using Ids = std::vector<std::string>;
    return Upgrade{toolchain_named(one.at("from"), matrix), toolchain_named(one.at("to"), matrix),
                   need<Ids>(one, "fixed"), need<Ids>(one, "newly_broken"),
                   need<Ids>(one, "unchanged")};
  });
  matrix.cells =
      each(input.at("cells"), [&](const JsonInput& one) { return read_cell(one, matrix, report); });
  const size_t width = input.at("toolchains").nonempty_items().size();
  size_t expected = 0;
  for (size_t each_row = matrix.shard - 1; each_row < matrix.rows.size();
       each_row += matrix.shards) {
    for (size_t column = 0; column < width; ++column, ++expected) {
      if (expected >= matrix.cells.size() || matrix.cells[expected].row != each_row ||
          matrix.cells[expected].toolchain != column) {
        input.at("cells").reject(fmt::format("a cell of row {} is missing", each_row));
      }
    }
  }
  if (expected != matrix.cells.size()) input.at("cells").reject("there are too many");
  return matrix;
}

Cause read_cause(const JsonInput& input, const Matrix& matrix, const Report& report) {
  const auto toolchain = [&](const char* key) {
    return input.at(key).raw().is_null() ? std::nullopt
                                         : std::optional(toolchain_named(input.at(key), matrix));
  };
  input.at("rules").nonempty_items();
  return {.id = input.at("id").string(),
          .symptom = input.at("symptom").string(),
          .limitation = maybe<std::string>(input, "limitation"),
          .rules = input.strings_at("rules"),
          .severity = named(input.at("severity"), Severity::kError),
          .cells = each(input.at("cells"),
                        [&](const JsonInput& one) { return index(one, matrix.cells.size()); }),
          .example_cell = maybe_index(input.at("example_cell"), matrix.cells.size()),
          .example_finding = maybe_index(input.at("example_finding"), report.findings.size()),
          .last_good = toolchain("last_good"),
          .first_bad = toolchain("first_bad"),
          .first_fixed = toolchain("first_fixed"),
          .blame = {need<std::vector<std::string>>(input, "suspects"),
                    input.at("incompatible").boolean(),
                    need<std::vector<std::string>>(input, "evidence")}};
}

Comparison read_comparison(const JsonInput& input) {
  const auto fixed = [](const JsonInput& one) {
    return FixedFinding{one.at("identity").string(), one.at("rule").string(),
                        one.at("message").string(), maybe<std::string>(one, "function")};
  };
  return {input.at("path").string(), each(input.at("fixed"), fixed),
          input.at("excuses_old").boolean()};
}

/// The first reports did not say which findings fail, nor what those kept from being checked.
void migrate_without_failures(Report& report) {
  const auto is_error = [](const ReportFinding& finding) {
    return finding.counts() && finding.severity == Severity::kError;
  };
  const bool fails_on_warning =
      report.verdict == Verdict::kFail && std::ranges::none_of(report.findings, is_error);
  for (ReportFinding& finding : report.findings)
    finding.fails = is_error(finding) || (fails_on_warning && finding.counts() &&
                                          finding.severity == Severity::kWarning);
  for (const NotChecked& gap : report.not_checked) {
    if (report.verdict == Verdict::kFail &&
        (gap.what.ends_with(" at any stage") || gap.what.starts_with("the cubin for ") ||
         gap.reason == "no file has it"))
      report.errors_behind_findings.push_back(gap.what + " was not checked: " + gap.reason);
  }
}

}  // namespace

Report read_report(const JsonInput& root) {
  root.require_schema_version(kReportSchemaVersion);
  Report report{.verdict = named(root.at("verdict"), Verdict::kError),
                .toolchain = read_fingerprint(root.at("toolchain")),
                .manifest = maybe<std::string>(root, "manifest"),
                .artifacts = each(root.at("artifacts"), read_artifact_entry),
                .limitations = each(root.at("limitations"), read_limitation),
                .errors = need<std::vector<std::string>>(root, "errors"),
                .comparison = read_if_there(root, "baseline", read_comparison),
                .config = maybe<std::string>(root, "config")};
  if (const std::optional<JsonInput> sources = root.find("sources")) {
    for (const JsonInput& one : sources->items())
      report.sources.emplace(text(one, "file"), text(one, "text"));
  }
  if (const auto folders = root.find("folders")) report.folders = each(*folders, read_folder);
  if (const std::optional<JsonInput> headlines = root.find("headlines")) {
    for (const JsonInput& one : headlines->items()) {
      report.headlines[one.at("cause").number()] = {
          text(one, "title"), named(one.at("first_stage"), Stage::kCubin), text(one, "next_step")};
    }
  }
  report.findings =
      each(root.at("findings"), [&](const JsonInput& one) { return read_finding(one, report); });
  report.not_checked =
      each(root.at("not_checked"), [&](const JsonInput& one) { return read_gap(one, report); });
  if (auto hidden = maybe<std::vector<std::string>>(root, "errors_behind_findings")) {
    report.errors_behind_findings = std::move(*hidden);
  } else {
    migrate_without_failures(report);
  }
  if (const std::optional<JsonInput> input = root.find("matrix")) {
    const Matrix& matrix = report.matrix.emplace(read_matrix(*input, report));
    report.causes = each(root.at("causes"),
                         [&](const JsonInput& one) { return read_cause(one, matrix, report); });
  }
  // A verdict is decided anew from these.
  if (report.verdict == Verdict::kError && report.errors.empty())
    root.at("errors").reject("is empty, though the verdict is error");
  return report;
}

Report read_report(const std::string& path) {
  const std::string json = read_text_file(path, kBinaryFileLimit);
  return within(path, [&] { return read_report(JsonInput::parse(json)); });
}

}  // namespace plumbline
