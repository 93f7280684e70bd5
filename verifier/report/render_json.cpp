#include "manifest/json_forms.h"
#include "report/report.h"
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
    return json;
  });
}

Json share_json(const std::optional<Share>& share) {
  return share ? Json{{"kept", share->kept}, {"total", share->total}} : Json();
}

Json function_json(const ReportFunction& function) {
  const Coverage& coverage = function.coverage;
  return {{"symbol", function.symbol},
          {"kernel", function.is_kernel},
          {"compared_with", function.compared_with},
          {"coverage",
           {{"chains", share_json(coverage.chains)},
            {"calls", share_json(coverage.calls)},
            {"manifest_chains", share_json(coverage.manifest_chains)}}}};
}

Json artifact_json(const ReportArtifact& artifact) {
  const bool has_tools = artifact.stage >= Stage::kPtx;
  return {{"path", artifact.path},
          {"member", null_if_empty(artifact.member)},
          {"assembled", artifact.assembled},
          {"kind", to_string(artifact.stage)},
          {"version", null_if_empty(artifact.format_version)},
          {"arch", null_if_empty(artifact.arch)},
          {"mode", to_string(artifact.mode)},
          {"toolchain", has_tools ? components_json(artifact.toolchain) : Json()},
          {"functions", json_array(artifact.functions, function_json)}};
}

Json finding_json(const Report& report, const ReportFinding& finding) {
  return {{"rule", finding.rule},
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
          {"count", finding.count},
          {"offset", or_null(finding.offset)},
          {"artifact_line", or_null(finding.artifact_line)}};
}

Json limitation_json(const ReportLimitation& limitation) {
  return {{"id", limitation.id},
          {"title", limitation.title},
          {"component", to_string(limitation.component)},
          {"cause", limitation.cause},
          {"remedy", limitation.remedy},
          {"waived", limitation.waived}};
}

Json not_checked_json(const NotChecked& gap) {
  return {{"what", gap.what}, {"reason", gap.reason}, {"artifact", or_null(gap.artifact)}};
}

}  // namespace

std::string render_json(const Report& report) {
  const auto finding = [&](const ReportFinding& one) { return finding_json(report, one); };
  const Json json = {{"schema_version", kReportSchemaVersion},
                     {"verdict", to_string(report.verdict)},
                     {"errors", report.errors},
                     {"toolchain", components_json(report.toolchain)},
                     {"manifest", or_null(report.manifest)},
                     {"artifacts", json_array(report.artifacts, artifact_json)},
                     {"findings", json_array(report.findings, finding)},
                     {"limitations", json_array(report.limitations, limitation_json)},
                     {"not_checked", json_array(report.not_checked, not_checked_json)}};
  return to_text(json, 2) + '\n';
}

std::string render_json(const Fingerprint& fingerprint, const PerComponent<std::string>& files) {
  const Json json = {{"schema_version", kReportSchemaVersion},
                     {"toolchain", components_json(fingerprint)},
                     {"files", components_json(files)}};
  return to_text(json, 2) + '\n';
}

}  // namespace plumbline
