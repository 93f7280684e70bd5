#pragma once

#include <string>
#include <vector>

#include "triage/triage.h"

/// Replays each limitation's reproducer, to keep the table true.
namespace plumbline::triage {

struct AuditedEntry {
  std::string id;
  /// Toolchains, by what the entry says of them and what they do.
  std::vector<std::string> confirmed;
  std::vector<std::string> no_longer_shows;
  std::vector<std::string> missed;
  /// Why it could not be replayed where it should show.
  std::vector<std::string> gaps;
  /// What would list those that it misses.
  std::vector<AffectedVersions> additions;
  /// The tool at fault, if it is no part of a toolchain.
  std::string front_end;
  /// The entry's fault shows only while a kernel runs.
  bool needs_run = false;
};

struct Audit {
  std::vector<AuditedEntry> entries;

  Verdict verdict() const;
};

/// Audits the built-in table and the options' own. With `no_limitations`, those alone.
Audit run_audit(const TriageOptions& options);

std::string audit_text(const Audit& audit);
/// As docs/schemas/audit.schema.json describes it.
std::string audit_json(const Audit& audit);

}  // namespace plumbline::triage
