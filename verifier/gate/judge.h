#pragma once

#include <cstddef>
#include <optional>

#include "gate/examination.h"
#include "gate/expectations.h"
#include "gate/finding_log.h"
#include "gate/inputs.h"
#include "gate/ledger.h"
#include "gate/location_log.h"
#include "gate/stages.h"
#include "support/parallel.h"

namespace plumbline {

/// Brings each artifact and function before the rules, with all that it is compared with, and
/// writes the outcome into a report.
class Judge {
 public:
  /// `toolchain` may be null.
  Judge(const CheckOptions& options, const Settings& settings, const Toolchain* toolchain,
        Report& report);

  /// In a check of several builds, before each.
  void start_build();
  /// What is known of the tools of the artifacts to come, in place of `--made-by`.
  void set_makers(Provenance stated) { stated_ = std::move(stated); }
  /// They join the report in this order, whatever the number of threads.
  void judge_artifacts(std::span<const Artifact* const> artifacts, const Stages& stages,
                       std::optional<Mode> asked_mode,
                       std::optional<Assembled> assembled = std::nullopt);
  /// After the last artifact.
  void judge_run();

  FindingLog& log() { return log_; }
  Ledger& ledger() { return ledger_; }
  SourceFinder& sources() { return sources_; }

 private:
  ArtifactContext context_of(const Artifact& artifact, const Stages& stages,
                             std::optional<Mode> asked_mode,
                             std::optional<Assembled> assembled) const;
  Finish examine(const ArtifactContext& context);
  Finish examine(const ArtifactContext& context, const Function& function);
  void record(const Examination& examination, ReportFunction judged);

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
  ManifestIndex index_;
  Provenance stated_;
  std::optional<size_t> build_;
};

}  // namespace plumbline
