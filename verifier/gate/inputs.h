#pragma once

#include <deque>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "gate/plumbline.h"
#include "limitations/limitation.h"
#include "manifest/manifest.h"
#include "readers/read_file.h"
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
  /// Set by `step`.
  const Discrepancies* discrepancies = nullptr;

  /// A manifest asks for the whole check beside the run.
  bool is_only_run() const { return discrepancies != nullptr && !manifest; }
  const Manifest* manifest_if_any() const { return manifest ? &*manifest : nullptr; }
};

Settings read_settings(const CheckOptions& options);

CacheOptions cache_options_of(const CheckOptions& options);

/// The files of one build, read.
struct BuildInputs {
  /// Earlier stages first.
  std::deque<Artifact> artifacts;
  /// What the files hold besides.
  Omissions left_out;
  /// As in containers::Overview.
  std::vector<std::string> archs;

  std::vector<const Artifact*> artifact_list() const;
};

/// With the kernels and architectures that the options select.
BuildInputs read_build(std::span<const std::string> files, const CheckOptions& options);

/// Reads the files of the options as one build, or a large library in parts, so that memory does
/// not grow with it.
class PartReader {
 public:
  explicit PartReader(const CheckOptions& options);

  /// Call it once, and then again until `is_done`.
  BuildInputs next();
  bool is_done() const { return reader_.images_left() == 0 && linked_.empty(); }

 private:
  const CheckOptions& options_;
  ImageReader reader_;
  bool is_split_;
  /// It goes with the first part.
  BuildInputs outline_;
  /// The images that may be linked with others. They are the last part.
  std::vector<Artifact> linked_;
};

/// Tells whether some builds have what the options ask for.
class Demands {
 public:
  explicit Demands(const CheckOptions& options) : options_(options) {}

  void add(const BuildInputs& build);
  /// Throws Error if none has a function, or one of the kernels or architectures.
  void require_met() const;

 private:
  const CheckOptions& options_;
  std::vector<std::string> archs_;
  std::set<std::string_view> kernels_;
  bool has_function_ = false;
};

/// Everything that a check's options name, read and found consistent. They name no folder.
struct Inputs : BuildInputs {
  Settings settings;
};

Inputs read_inputs(const CheckOptions& options);

}  // namespace plumbline
