#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "limitations/mechanisms.h"
#include "limitations/predicates.h"
#include "rules/rule.h"
#include "toolchain/provenance.h"

/// Known faults of exact versions of tools. docs/limitations.md describes the file.
namespace plumbline {

constexpr uint32_t kLimitationSchemaVersion = 1;

/// What keeps a limitation narrow. All that is given must hold.
struct Symptom {
  /// Shell patterns, for the file that a finding is about and for its kernel.
  std::vector<std::string> files;
  std::vector<std::string> kernels;
  const Predicate* predicate = nullptr;
  PredicateArguments arguments;
};

struct Reproducer {
  std::string source;
  /// On each affected version, one of them at least shows the fault.
  std::vector<std::string> kernels;
  std::string arch;
  /// What an audit replays, if not `source` itself.
  std::vector<std::string> artifacts;
  /// The table's file, which those paths are relative to. Empty for the built-in one.
  std::string table;
};

struct ToolVersions {
  std::string tool;
  std::vector<std::string> versions;

  bool operator==(const ToolVersions&) const = default;
};

/// Any combination of these versions. A tool that is not named does not matter.
using AffectedVersions = std::vector<ToolVersions>;

struct Limitation {
  /// Stable.
  std::string id;
  std::string title;
  /// The tool at fault.
  std::string component;
  std::vector<AffectedVersions> affects;
  std::vector<Mode> modes;
  /// Empty for every architecture.
  std::vector<std::string> archs;
  /// The rules whose findings it waives. Empty if it explains a refusal to assemble instead.
  std::vector<std::string> rules;
  std::optional<int> refusal_exit_code;
  /// If set, it decides wherever a location can be predicted, and the predicate only elsewhere.
  const NamedMechanism* mechanism = nullptr;
  Symptom symptom;
  std::string cause;
  std::string remedy;
  Reproducer reproducer;
  /// It waives nothing, and no more general entry waives its fault in its place.
  bool is_forbidden = false;

  bool lists(const Provenance& provenance) const;
  /// The item of `affects` that would list it. Nothing if a tool that matters is no known release.
  std::optional<AffectedVersions> item_for(const Provenance& provenance) const;
};

/// For a shell: what to run where only the versions keep the entry from fitting.
std::string command_to_go_on(const Limitation& entry, const Provenance& provenance);

/// How an artifact was, or was to be, made.
struct Build {
  Provenance provenance;
  std::string arch;
  Mode mode = Mode::kNone;
};

/// What a table says of a finding. At most one is set.
struct Excuse {
  const Limitation* waiver = nullptr;
  /// It would waive the finding, if the build's versions were known and listed.
  const Limitation* near = nullptr;
};

class LimitationTable {
 public:
  /// The table that is built into the program.
  static LimitationTable built_in();
  /// Errors name the file and the place in it.
  void add_file(const std::string& path);
  void add_text(std::string_view json, const std::string& path = "");

  /// Throws Error if there is no such entry.
  void forbid(std::string_view id);

  /// A table in which this entry is in force for every version, and is named wherever it has a
  /// part. Of the others it has only the mechanisms.
  LimitationTable to_replay(const Limitation& entry) const;

  const std::vector<Limitation>& entries() const;
  const Limitation* find(std::string_view id) const;

  Excuse excuse(const Build& build, const FunctionSubject& subject, const Finding& finding) const;
  /// For a finding about a whole artifact.
  Excuse excuse(const Build& build, const Artifact& artifact, const Finding& finding) const;
  /// The limitation that explains why the assembler refused `input`, or null.
  const Limitation* explanation(const Build& build, const Artifact& input, int exit_code) const;

 private:
  std::vector<Limitation>& own_entries();

  std::vector<Limitation> entries_;
  /// Only the first entry waives.
  bool is_for_replay_ = false;
  /// That one is parsed on first use, which would be a third of a small check without findings.
  bool is_just_built_in_ = false;
};

}  // namespace plumbline
