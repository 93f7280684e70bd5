#include "report/identity.h"

#include <algorithm>
#include <cctype>
#include <map>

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
std::string text_of_key(const ReportFrame& frame, bool with_line) {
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

/// Bytes that are not UTF-8 must count as they will in a saved report.
std::string as_saved(const std::string& text) {
  return to_text(Json(text), -1);
}

std::string subject_of(const std::string& build, const std::optional<std::string>& function) {
  return as_saved(build + '\n' + (function ? stable_name_of(*function) : ""));
}

std::string text_of_key(const ReportFinding& finding, const std::string& build) {
  const auto chain = [](const std::vector<ReportFrame>& frames, bool with_lines) {
    return join(frames, "\n",
                [&](const ReportFrame& frame) { return text_of_key(frame, with_lines); });
  };
  // Where the true line is known, the false one may be any, and an edit may change what it says.
  const std::vector<ReportFrame>& nearest = finding.nearest ? *finding.nearest : finding.expected;
  const bool has_chains = !finding.chain.empty() || !nearest.empty();
  const std::string detail =
      has_chains ? chain(nearest, true) + "\n\n" + chain(finding.chain, nearest.empty())
                 : gist_of(finding.message);
  return subject_of(build, finding.function) + as_saved(finding.rule + '\n' + detail);
}

}  // namespace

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

std::vector<std::string> identities_of(const Report& report) {
  const std::vector<std::string> builds = builds_of(report);
  std::vector<std::string> identities(report.findings.size());
  std::map<std::string, size_t> seen;
  // Alike findings are numbered, those that count first, so that one more of them is always new.
  for (const bool counts : {true, false}) {
    for (size_t index = 0; index < identities.size(); ++index) {
      const ReportFinding& finding = report.findings[index];
      if (finding.counts() != counts) continue;
      const std::string key = text_of_key(finding, builds[finding.artifact]);
      const std::string number = std::to_string(seen[key]++);
      identities[index] =
          digest_of(std::array<std::string_view, 2>{key, number}).substr(0, kIdentityLength);
    }
  }
  return identities;
}

std::string key_of(const ReportFinding& finding) {
  return short_digest_of(text_of_key(finding, ""));
}

std::string key_of(const NotChecked& gap) {
  return short_digest_of(gist_of(gap.what));
}

std::string short_digest_of(const std::string& text) {
  const std::string saved = as_saved(text);
  return digest_of(std::array<std::string_view, 1>{saved}).substr(0, kIdentityLength / 2);
}

}  // namespace plumbline
