#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "limitations/predicates.h"
#include "rules/rule.h"
#include "toolchain/fingerprint.h"

/// Known faults of exact assembler versions. docs/limitations.md describes the file.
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

/// Any combination of these versions. A component with none does not matter.
using AffectedVersions = PerComponent<std::vector<std::string>>;

struct Limitation {
  /// Stable.
  std::string id;
  std::string title;
  /// The one at fault.
  Component component = Component::kTileiras;
  std::vector<AffectedVersions> affects;
  std::vector<Mode> modes;
  /// Empty for every architecture.
  std::vector<std::string> archs;
  /// The rules whose findings it waives. Empty if it explains a refusal to assemble instead.
  std::vector<std::string> rules;
  std::optional<int> refusal_exit_code;
  Symptom symptom;
  std::string cause;
  std::string remedy;
  Reproducer reproducer;

  bool lists(const Fingerprint& fingerprint) const;
};

/// How a cubin was, or was to be, made.
struct Build {
  Fingerprint fingerprint;
  std::string arch;
  Mode mode = Mode::kNone;
};

class LimitationTable {
 public:
  /// The table that is built into the program.
  static LimitationTable built_in();
  /// Errors name the file and the place in it.
  void add_file(const std::string& path);
  void add_text(std::string_view json, const std::string& path = "");

  /// A table of just this entry, in force for every version.
  static LimitationTable for_any_version(Limitation entry);

  const std::vector<Limitation>& entries() const;
  const Limitation* find(std::string_view id) const;

  /// The limitation that waives a finding about `subject`, or null.
  const Limitation* waiver(const Build& build, const FunctionSubject& subject,
                           const Finding& finding) const;
  /// The limitation that explains why the assembler refused `input`, or null.
  const Limitation* explanation(const Build& build, const Artifact& input, int exit_code) const;

 private:
  std::vector<Limitation> entries_;
  /// That one is parsed on first use, which would be a third of a small check without findings.
  bool is_just_built_in_ = false;
};

}  // namespace plumbline
