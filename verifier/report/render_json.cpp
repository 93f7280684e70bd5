#include "manifest/json_forms.h"
#include "report/identity.h"
#include "report/render.h"
#include "support/json_output.h"

namespace plumbline {
namespace {

Json components_json(const PerComponent<std::string>& texts) {
  Json json;
  for (const Component component : kComponentsWithLinker) {
    if (component == Component::kNvlink && texts[component].empty()) continue;
    json[std::string(to_string(component))] = null_if_empty(texts[component]);
  }
  return json;
}

Json chain_json(const std::vector<ReportFrame>& chain) {
  return json_array(chain, [](const ReportFrame& frame) {
    if (frame.fields.is_gap) return Json("...");
    Json json = frame_json(frame.fields);
    json["source"] = or_null(frame.source);
    json["path"] = or_null(frame.path);
    return json;
  });
}

Json share_json(const std::optional<Share>& share) {
  return share ? Json{{"kept", share->kept}, {"total", share->total}} : Json();
}

Json location_json(const ReportLocation& location) {
  return {{"caller", or_null(location.caller)},
          {"subprogram", null_if_empty(location.subprogram)},
          {"file", location.file},
          {"line", location.line},
          {"count", location.count}};
}

Json links_json(const LinkCounts& links) {
  return {{"from", to_string(links.from)},
          {"to", to_string(links.to)},
          {"exact", links.exact},
          {"one_of", links.one_of},
          {"unknown", links.unknown}};
}

Json report_variable_json(const ReportVariable& variable) {
  return {{"name", variable.name},
          {"type", variable.type},
          {"subprogram", null_if_empty(variable.subprogram)},
          {"argument", variable.argument},
          {"coverage", share_json(variable.coverage)},
          {"file", null_if_empty(variable.file)},
          {"available_on", variable.available_on},
          {"unavailable_on", variable.unavailable_on}};
}

Json function_json(const ReportFunction& function) {
  const Coverage& coverage = function.coverage;
  return {
      {"symbol", function.symbol},
      {"kernel", function.is_kernel},
      {"compared_with", function.compared_with},
      {"coverage",
       {{"chains", share_json(coverage.chains)},
        {"calls", share_json(coverage.calls)},
        {"manifest_chains", share_json(coverage.manifest_chains)}}},
      {"links", json_array(function.links, links_json)},
      {"variables",
       function.variables ? json_array(*function.variables, report_variable_json) : Json()},
      {"locations", function.locations ? json_array(*function.locations, location_json) : Json()}};
}

Json maker_json(const Maker& maker) {
  return {{"name", maker.name},
          {"version", null_if_empty(maker.version)},
          {"stage", maker.stage ? Json(to_string(*maker.stage)) : Json()}};
}

Json artifact_json(const ReportArtifact& artifact) {
  const bool has_tools = artifact.stage >= Stage::kPtx;
  return {{"path", artifact.path},
          {"member", null_if_empty(artifact.member)},
          {"build", or_null(artifact.build)},
          {"assembled", artifact.assembled},
          {"kind", to_string(artifact.stage)},
          {"version", null_if_empty(artifact.format_version)},
          {"arch", null_if_empty(artifact.arch)},
          {"mode", to_string(artifact.mode)},
          {"toolchain", has_tools ? components_json(artifact.toolchain) : Json()},
          {"provenance", json_array(artifact.provenance().makers(), maker_json)},
          {"functions", json_array(artifact.functions, function_json)}};
}

Json folder_json(const ReportFolder& folder) {
  const auto builds = [](const auto& one) {
    return Json{{"cache", null_if_empty(one.first)}, {"count", one.second}};
  };
  return {{"path", folder.path},
          {"builds", json_array(folder.builds, builds)},
          {"other_files", folder.other_files}};
}

Json novelty_json(std::optional<Novelty> novelty) {
  return novelty ? Json(to_string(*novelty)) : Json();
}

Json finding_json(const Report& report, const ReportFinding& finding, const std::string& identity) {
  const std::optional<NearLimitation>& near = finding.near_limitation;
  Json json = {
      {"rule", finding.rule},
      {"severity", to_string(finding.severity)},
      {"message", finding.message},
      {"limitation", or_null(finding.limitation)},
      {"accepted", or_null(finding.accepted)},
      {"cause", finding.cause},
      {"artifact", finding.artifact},
      {"stage", to_string(report.artifacts[finding.artifact].stage)},
      {"first_stage", to_string(finding.first_stage)},
      {"function", or_null(finding.function)},
      {"manifest_entry", or_null(finding.manifest_entry)},
      {"chain", chain_json(finding.chain)},
      {"expected", chain_json(finding.expected)},
      {"expected_is_exact", finding.is_exact},
      {"nearest", finding.nearest ? chain_json(*finding.nearest) : Json()},
      {"introduced_in", finding.introduced_in ? Json(to_string(*finding.introduced_in)) : Json()},
      {"count", finding.count},
      {"offset", or_null(finding.offset)},
      {"artifact_line", or_null(finding.artifact_line)},
      {"place",
       finding.place ? Json{{"path", finding.place->path}, {"line", finding.place->line}} : Json()},
      {"identity", identity},
      {"baseline_state", novelty_json(finding.novelty)},
      {"fails", finding.fails},
      {"other_images", finding.other_images},
      {"near_limitation", near ? Json{{"id", near->id}, {"command", near->command}} : Json()}};
  if (report.matrix) {
    json["symptom"] = finding.shape.symptom;
    json["lines_late"] = or_null(finding.shape.lines_late);
  }
  return json;
}

Json headline_json(const std::pair<const size_t, Headline>& numbered) {
  const auto& [cause, headline] = numbered;
  return {{"cause", cause},
          {"title", headline.title},
          {"first_stage", to_string(headline.first_stage)},
          {"next_step", headline.next_step}};
}

Json limitation_json(const ReportLimitation& limitation) {
  return {{"id", limitation.id},
          {"title", limitation.title},
          {"component", limitation.component},
          {"cause", limitation.cause},
          {"remedy", limitation.remedy},
          {"waived", limitation.waived}};
}

Json not_checked_json(const NotChecked& gap) {
  return {{"id", gap.id},
          {"what", gap.what},
          {"reason", gap.reason},
          {"artifact", or_null(gap.artifact)},
          {"severity", to_string(gap.severity)},
          {"can_be_closed", gap.can_be_closed},
          {"baseline_state", novelty_json(gap.novelty)},
          {"fails", gap.fails}};
}

Json comparison_json(const Comparison& comparison) {
  const auto fixed = [](const FixedFinding& one) {
    return Json{{"identity", one.identity},
                {"rule", one.rule},
                {"message", one.message},
                {"function", or_null(one.function)}};
  };
  return {{"path", comparison.baseline},
          {"excuses_old", comparison.excuses_old},
          {"fixed", json_array(comparison.fixed, fixed)}};
}

Json cell_json(const Matrix& matrix, const Cell& cell) {
  const MatrixRow& row = matrix.rows[cell.row];
  const auto operation = [](const OperationFate& one) {
    return Json{{"op", one.op}, {"fate", one.fate}, {"lines_late", one.lines_late}};
  };
  return {{"input", row.input},
          {"arch", row.arch},
          {"mode", to_string(row.mode)},
          {"toolchain", matrix.toolchains[cell.toolchain].name},
          {"row", cell.row},
          {"state", to_string(cell.state)},
          {"reason", null_if_empty(cell.reason)},
          {"rewritten_to", null_if_empty(cell.rewritten_to)},
          {"artifact", or_null(cell.artifact)},
          {"symptom", null_if_empty(cell.symptom)},
          {"limitation", or_null(cell.limitation)},
          {"operations", json_array(cell.operations, operation)}};
}

Json upgrade_json(const Matrix& matrix, const Upgrade& upgrade) {
  return {{"from", matrix.toolchains[upgrade.from].name},
          {"to", matrix.toolchains[upgrade.to].name},
          {"fixed", upgrade.fixed},
          {"newly_broken", upgrade.newly_broken},
          {"unchanged", upgrade.unchanged}};
}

Json matrix_json(const Matrix& matrix) {
  const auto toolchain = [](const MatrixToolchain& one) {
    return Json{{"name", one.name}, {"fingerprint", components_json(one.fingerprint)}};
  };
  const auto row = [](const MatrixRow& one) {
    return Json{{"input", one.input},
                {"arch", one.arch},
                {"mode", to_string(one.mode)},
                {"probe", one.is_probe}};
  };
  return {{"id", matrix.id},
          {"shard", matrix.shard},
          {"shards", matrix.shards},
          {"fail_on", matrix.fails_on_warning ? "warning" : "error"},
          {"toolchains", json_array(matrix.toolchains, toolchain)},
          {"upgrade", matrix.upgrade ? upgrade_json(matrix, *matrix.upgrade) : Json()},
          {"rows", json_array(matrix.rows, row)},
          {"cells",
           json_array(matrix.cells, [&](const Cell& cell) { return cell_json(matrix, cell); })}};
}

Json cause_json(const Matrix& matrix, const Cause& cause) {
  const auto name = [&](std::optional<size_t> toolchain) {
    return toolchain ? Json(matrix.toolchains[*toolchain].name) : Json();
  };
  const Blame& blame = cause.blame;
  return {{"id", cause.id},
          {"rule", cause.rules.front()},
          {"rules", cause.rules},
          {"severity", to_string(cause.severity)},
          {"symptom", cause.symptom},
          {"limitation", or_null(cause.limitation)},
          {"last_good", name(cause.last_good)},
          {"first_bad", name(cause.first_bad)},
          {"first_fixed", name(cause.first_fixed)},
          {"component", blame.suspects.size() == 1 ? Json(blame.suspects.front()) : Json()},
          {"suspects", blame.suspects},
          {"incompatible", blame.is_incompatible},
          {"evidence", blame.evidence},
          {"cells", cause.cells},
          {"example_cell", or_null(cause.example_cell)},
          {"example_finding", or_null(cause.example_finding)}};
}

}  // namespace

std::string render_json(const Report& report) {
  const std::vector<std::string> identities = identities_of(report);
  const auto finding = [&](const ReportFinding& one) {
    return finding_json(report, one, identities[&one - report.findings.data()]);
  };
  const auto source = [](const auto& one) {
    return Json{{"file", one.first}, {"text", one.second}};
  };
  Json json = {{"schema_version", kReportSchemaVersion},
               {"verdict", to_string(report.verdict)},
               {"errors", report.errors},
               {"errors_behind_findings", report.errors_behind_findings},
               {"toolchain", components_json(report.toolchain)},
               {"manifest", or_null(report.manifest)},
               {"config", or_null(report.config)},
               {"baseline", report.comparison ? comparison_json(*report.comparison) : Json()},
               {"folders", json_array(report.folders, folder_json)},
               {"artifacts", json_array(report.artifacts, artifact_json)},
               {"headlines", json_array(report.headlines, headline_json)},
               {"findings", json_array(report.findings, finding)},
               {"limitations", json_array(report.limitations, limitation_json)},
               {"not_checked", json_array(report.not_checked, not_checked_json)},
               {"sources", json_array(report.sources, source)}};
  if (const std::optional<Matrix>& matrix = report.matrix) {
    json["causes"] =
        json_array(report.causes, [&](const Cause& cause) { return cause_json(*matrix, cause); });
    json["matrix"] = matrix_json(*matrix);
  }
  return to_text(json, 2) + '\n';
}

std::string render_json(const Fingerprint& fingerprint, const PerComponent<std::string>& files) {
  const Json json = {{"schema_version", kReportSchemaVersion},
                     {"toolchain", components_json(fingerprint)},
                     {"files", components_json(files)}};
  return to_text(json, 2) + '\n';
}

}  // namespace plumbline
