#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "gate/plumbline.h"
#include "limitations/limitation.h"
#include "manifest/manifest.h"
#include "toolchain/assembly_cache.h"
#include "toolchain/toolchain.h"

namespace plumbline {

/// What artifacts are judged by.
struct Settings {
  std::optional<Mode> mode;
  std::optional<Manifest> manifest;
  LimitationTable limitations;
  /// Give each finding its symptom, for triage.
  bool classifies = false;
  /// What `--made-by` says.
  Provenance stated;

  const Manifest* manifest_if_any() const { return manifest ? &*manifest : nullptr; }
};

Settings read_settings(const CheckOptions& options);

CacheOptions cache_options_of(const CheckOptions& options);

/// Everything that a check's options name, read and found consistent.
struct Inputs : Settings {
  /// Earlier stages first.
  std::deque<Artifact> artifacts;
  /// What the files hold besides.
  Omissions left_out;

  std::vector<const Artifact*> artifact_list() const;
};

Inputs read_inputs(const CheckOptions& options);

}  // namespace plumbline
