#pragma once

#include <cstddef>
#include <optional>

#include "gate/expectations.h"
#include "gate/finding_log.h"
#include "gate/inputs.h"
#include "gate/ledger.h"
#include "gate/location_log.h"
#include "gate/stages.h"

namespace plumbline {

/// Brings each artifact and function before the rules, with all that it is compared with, and
/// writes the outcome into a report.
class Judge {
 public:
  /// `toolchain` may be null.
  Judge(const CheckOptions& options, const Settings& settings, const Toolchain* toolchain,
        Report& report);

  /// Returns the artifact's index in the report.
  size_t judge_artifact(const Artifact& artifact, const Stages& stages,
                        std::optional<Mode> asked_mode, bool assembled = false);

  /// After the last artifact.
  void judge_run();

  FindingLog& log() { return log_; }
  Ledger& ledger() { return ledger_; }

 private:
  void judge_function(size_t index, const Artifact& artifact, const Function& function,
                      const Stages& stages, std::optional<Mode> asked_mode);
  void record(size_t index, const FunctionSubject& subject);

  const CheckOptions& options_;
  const Settings& settings_;
  const Manifest* manifest_;
  const Toolchain* toolchain_;
  Report& report_;
  SourceFinder sources_;
  FindingLog log_;
  LocationLog locations_;
  Ledger ledger_;
  Expectations expectations_;
  /// Of the artifact in hand.
  bool may_hide_inlining_ = false;
};

}  // namespace plumbline
