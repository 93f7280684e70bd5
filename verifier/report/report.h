#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "limitations/classify.h"
#include "limitations/limitation.h"
#include "manifest/manifest.h"
#include "model/artifact.h"
#include "report/matrix.h"
#include "rules/rule.h"
#include "toolchain/fingerprint.h"

/// The result of a check. It holds only values, source lines included, so every renderer needs
/// nothing else. docs/schemas/report.schema.json describes each field.
namespace plumbline {

class JsonInput;

constexpr uint32_t kReportSchemaVersion = 1;

enum class Verdict : uint8_t { kPass, kPassWithLimitations, kFail, kError };

std::string_view to_string(Verdict verdict);

struct ReportFrame {
  /// What is known of the frame, or what a manifest says of it.
  FramePattern fields;
  std::optional<std::string> source;
  /// The path of its file, relative to the repository.
  std::optional<std::string> path;
};

/// A line that a reviewer can open.
struct Place {
  /// Relative to the repository.
  std::string path;
  uint32_t line = 1;
};

enum class Novelty : uint8_t { kNew, kUnchanged };

std::string_view to_string(Novelty novelty);

/// An entry that would waive a finding, if it listed the versions in use.
struct NearLimitation {
  std::string id;
  /// What to run next.
  std::string command;
};

struct ReportFinding {
  std::string rule;
  Severity severity = Severity::kError;
  std::string message;
  std::optional<std::string> limitation;
  /// Findings with the same number have the same cause.
  size_t cause = 0;
  /// An index into Report::artifacts.
  size_t artifact = 0;
  std::optional<std::string> function;
  std::optional<std::string> manifest_entry;
  std::vector<ReportFrame> chain;
  /// The true chain or the promised one, if `is_exact`. Else the nearest of those that may be
  /// right.
  std::vector<ReportFrame> expected;
  bool is_exact = false;
  /// Set where the nearest is not the true one. A finding's identity rests on it.
  std::optional<std::vector<ReportFrame>> nearest;
  /// The number of operations or instructions; of images, for a finding about several of one
  /// container.
  size_t count = 0;
  /// The offset of the first instruction, from the function's start.
  std::optional<uint64_t> offset;
  /// The line of the first instruction, in the text of LLVM IR or PTX.
  std::optional<uint64_t> artifact_line;
  /// The earliest stage that has this finding.
  Stage first_stage = Stage::kBytecode;
  /// For a cubin that is linked to its PTX: which of the two first has the location.
  std::optional<Stage> introduced_in;
  /// The manifest's reason, if it expects the finding.
  std::optional<std::string> accepted;
  /// In a triage.
  Shape shape;
  std::optional<Place> place;
  /// If there is a baseline, and the manifest does not expect it.
  std::optional<Novelty> novelty;
  /// Whether it fails the check.
  bool fails = false;
  /// For a finding about several images of one container: those after `artifact`.
  std::vector<size_t> other_images;
  std::optional<NearLimitation> near_limitation;

  bool counts() const { return !limitation && !accepted; }
  std::string_view label_of_expected() const { return is_exact ? "expected" : "nearest"; }
  bool is_new() const { return novelty == Novelty::kNew; }
};

/// What a cause is, in plain words.
struct Headline {
  std::string title;
  Stage first_stage = Stage::kBytecode;
  std::string next_step;
};

struct Share {
  size_t kept = 0;
  size_t total = 0;
};

struct Coverage {
  /// How many of the earlier stage's different chains and inlined calls are kept, by position.
  std::optional<Share> chains;
  std::optional<Share> calls;
  std::optional<Share> manifest_chains;
};

/// How many instructions of one stage are linked to the stage before.
struct LinkCounts {
  Stage from = Stage::kCubin;
  Stage to = Stage::kPtx;
  size_t exact = 0;
  size_t one_of = 0;
  size_t unknown = 0;
};

/// A node of a function's tree of inlined calls.
struct ReportLocation {
  /// An index into the same list, before this one.
  std::optional<size_t> caller;
  std::string subprogram;
  std::string file;
  uint32_t line = 0;
  /// The operations or instructions whose innermost frame it is.
  size_t count = 0;
};

struct ReportVariable {
  std::string name;
  std::string type;
  /// The inlined function that declares it. Empty for the function's own.
  std::string subprogram;
  uint32_t argument = 0;
  /// The instructions of its scope where a debugger can print it.
  Share coverage;
  /// The file of the lines below, which are those where it is in scope.
  std::string file;
  std::set<uint32_t> available_on;
  std::set<uint32_t> unavailable_on;
};

struct ReportFunction {
  std::string symbol;
  bool is_kernel = false;
  /// A stage's name, "manifest"; empty if it was judged alone.
  std::vector<std::string> compared_with;
  Coverage coverage;
  /// Nothing if they were not recorded.
  std::optional<std::vector<ReportLocation>> locations;
  std::vector<LinkCounts> links;
  /// Nothing if they were not recorded, or not judged.
  std::optional<std::vector<ReportVariable>> variables;
};

struct ReportArtifact {
  /// The file; for a cubin that the check assembled, the bytecode that it came from.
  std::string path;
  bool assembled = false;
  Stage stage = Stage::kBytecode;
  std::string format_version;
  std::string arch;
  Mode mode = Mode::kNone;
  Fingerprint toolchain;
  std::vector<ReportFunction> functions;
  /// As Artifact::member.
  std::string member;
  std::vector<Tool> front_ends;
  /// In a check of folders, the same number for the stages of one build.
  std::optional<size_t> build;

  Provenance provenance() const { return {toolchain, front_ends}; }
};

struct ReportFolder {
  std::string path;
  /// How many it has, by the cache that they are entries of; "" for the others.
  std::map<std::string, size_t> builds;
  /// The number of files with no GPU code.
  size_t other_files = 0;
};

struct NotChecked {
  std::string what;
  std::string reason;
  /// An index into Report::artifacts.
  std::optional<size_t> artifact;
  /// The id of its GapKind. The next two are that kind's, unless the user has chosen a severity.
  std::string id;
  Severity severity = Severity::kNote;
  bool can_be_closed = false;
  /// If there is a baseline, and it may fail.
  std::optional<Novelty> novelty;
  bool fails = false;

  bool may_fail() const { return can_be_closed || severity != Severity::kNote; }
  bool is_new() const { return novelty == Novelty::kNew; }
  bool operator==(const NotChecked&) const = default;
};

struct ReportLimitation {
  std::string id;
  std::string title;
  std::string component;
  std::string cause;
  std::string remedy;
  /// Zero if it only explains a refusal to assemble.
  size_t waived = 0;
};

ReportLimitation report_form_of(const Limitation& limitation);

/// What a baseline has, and this run looked for and did not find.
struct FixedFinding {
  std::string identity;
  std::string rule;
  std::string message;
  std::optional<std::string> function;

  bool operator==(const FixedFinding&) const = default;
};

struct Comparison {
  /// The earlier report's file.
  std::string baseline;
  std::vector<FixedFinding> fixed;
  /// Only new findings fail.
  bool excuses_old = false;
};

struct Report {
  Verdict verdict = Verdict::kError;
  Fingerprint toolchain;
  std::optional<std::string> manifest;
  std::vector<ReportArtifact> artifacts;
  std::vector<ReportFinding> findings;
  std::vector<ReportLimitation> limitations;
  std::vector<NotChecked> not_checked;
  /// Why the check could not be made, a line each.
  std::vector<std::string> errors;
  /// In a triage. A finding's `cause` is then an index into these causes.
  std::optional<Matrix> matrix;
  std::vector<Cause> causes;
  /// What could not be checked because of findings. They become errors if no finding fails.
  std::vector<std::string> errors_behind_findings;
  std::optional<Comparison> comparison;
  /// The `plumbline.toml` that gave options.
  std::optional<std::string> config;
  /// The text of the user's own sources, by the `file` of locations.
  std::map<std::string, std::string> sources;
  std::vector<ReportFolder> folders;
  /// By the number of a cause. Empty in a triage, and in the reports of the first release.
  std::map<size_t, Headline> headlines;

  /// Null if there is none.
  const Headline* headline_of(const ReportFinding& finding) const;
};

/// Adds the artifacts of `part`, with all that is said of them. Call count_waivers after the last.
void append(Report& whole, const Report& part);
void count_waivers(Report& report);

struct FailOn {
  bool warning = false;
  /// Leave out what the baseline has.
  bool only_new = false;
  /// Each gap that the user could close.
  bool unchecked = false;
};

/// Sets the verdict, and which findings and gaps fail.
void decide(Report& report, FailOn fail_on);

int exit_code_of(Verdict verdict);

/// A report that render_json wrote. Errors name the file.
Report read_report(const std::string& path);
Report read_report(const JsonInput& root);

}  // namespace plumbline
