#include "report/identity.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "readers/source_name.h"
#include "report/names.h"
#include "source/masking.h"
#include "support/digest.h"
#include "support/json.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kIdentityLength = 32;

/// What a line says stands for its number. Without the source, its distance from the definition
/// does.
std::string key_of(const ReportFrame& frame, bool with_line) {
  const FramePattern& fields = frame.fields;
  std::string line;
  if (with_line && frame.source) {
    line = replace_all(*frame.source, " ", "");
  } else if (with_line && fields.line && fields.definition_line) {
    line = std::to_string(int64_t{*fields.line} - *fields.definition_line);
  }
  return fmt::format("{} {} {}", fields.subprogram.value_or(""),
                     base_name(fields.file.value_or("")), line);
}

/// Without folders, and without the numbers that are no part of a name.
std::string gist_of(std::string_view message) {
  return join(split(message, ' '), " ", [](std::string_view word) {
    std::string gist;
    for (const char byte : base_name(word)) {
      const bool is_in_name = !gist.empty() && is_identifier_byte(gist.back());
      if (is_in_name || std::isdigit(static_cast<unsigned char>(byte)) == 0) gist += byte;
    }
    return gist;
  });
}

/// For each artifact, what kind of build it is. A triage tells inputs and toolchains apart too.
std::vector<std::string> builds_of(const Report& report) {
  const std::vector<std::string> toolchains = toolchain_names(report);
  std::vector<std::string> builds;
  builds.reserve(report.artifacts.size());
  for (const ReportArtifact& artifact : report.artifacts) {
    builds.push_back(fmt::format(
        "{} {} {} {}", to_string(artifact.stage), artifact.arch, to_string(artifact.mode),
        report.matrix ? fmt::format("{} {}", base_name(artifact.path), toolchains[builds.size()])
                      : ""));
  }
  return builds;
}

/// Bytes that are not UTF-8 must count as they will in a saved report.
std::string as_saved(const std::string& text) {
  return to_text(Json(text), -1);
}

std::string subject_of(const std::string& build, const std::optional<std::string>& function) {
  return as_saved(build + '\n' + (function ? stable_name_of(*function) : ""));
}

std::string key_of(const ReportFinding& finding, const std::string& build) {
  const auto chain = [](const std::vector<ReportFrame>& frames, bool with_lines) {
    return join(frames, "\n", [&](const ReportFrame& frame) { return key_of(frame, with_lines); });
  };
  // Where the true line is known, the false one may be any, and an edit may change what it says.
  const std::vector<ReportFrame>& nearest = finding.nearest ? *finding.nearest : finding.expected;
  const bool has_chains = !finding.chain.empty() || !nearest.empty();
  const std::string detail =
      has_chains ? chain(nearest, true) + "\n\n" + chain(finding.chain, nearest.empty())
                 : gist_of(finding.message);
  return subject_of(build, finding.function) + as_saved(finding.rule + '\n' + detail);
}

std::set<std::string> subjects_of(const Report& report) {
  const std::vector<std::string> builds = builds_of(report);
  std::set<std::string> subjects;
  for (size_t index = 0; index < builds.size(); ++index) {
    subjects.insert(subject_of(builds[index], std::nullopt));
    for (const ReportFunction& function : report.artifacts[index].functions)
      subjects.insert(subject_of(builds[index], function.symbol));
  }
  return subjects;
}

}  // namespace

std::vector<std::string> identities_of(const Report& report) {
  const std::vector<std::string> builds = builds_of(report);
  std::vector<std::string> identities(report.findings.size());
  std::map<std::string, size_t> seen;
  // Alike findings are numbered, those that count first, so that one more of them is always new.
  for (const bool counts : {true, false}) {
    for (size_t index = 0; index < identities.size(); ++index) {
      const ReportFinding& finding = report.findings[index];
      if (finding.counts() != counts) continue;
      const std::string key = key_of(finding, builds[finding.artifact]);
      const std::string number = std::to_string(seen[key]++);
      identities[index] =
          digest_of(std::array<std::string_view, 2>{key, number}).substr(0, kIdentityLength);
    }
  }
  return identities;
}

void compare_with_baseline(Report& report, const Report& baseline, const std::string& path) {
  const std::vector<std::string> old = identities_of(baseline);
  const std::vector<std::string> current = identities_of(report);
  // What a limitation waived was never taken on as a debt.
  std::set<std::string_view> debts;
  for (size_t index = 0; index < old.size(); ++index) {
    if (baseline.findings[index].counts()) debts.insert(old[index]);
  }
  for (size_t index = 0; index < current.size(); ++index) {
    ReportFinding& finding = report.findings[index];
    const bool is_old = debts.erase(current[index]) > 0;
    if (finding.counts()) finding.novelty = is_old ? Novelty::kUnchanged : Novelty::kNew;
  }

  Comparison& comparison = report.comparison.emplace(Comparison{path});
  const std::set<std::string> checked = subjects_of(report);
  const std::vector<std::string> builds = builds_of(baseline);
  for (size_t index = 0; index < old.size(); ++index) {
    const ReportFinding& finding = baseline.findings[index];
    if (debts.contains(old[index]) &&
        checked.contains(subject_of(builds[finding.artifact], finding.function)))
      comparison.fixed.push_back({old[index], finding.rule, finding.message, finding.function});
  }
}

}  // namespace plumbline
