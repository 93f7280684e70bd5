#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "gate/plumbline.h"
#include "limitations/limitation.h"
#include "manifest/manifest.h"
#include "toolchain/toolchain.h"

namespace plumbline {

/// Everything that a check's options name, read and found consistent.
struct Inputs {
  std::optional<Mode> mode;
  std::optional<Manifest> manifest;
  LimitationTable limitations;
  /// Earlier stages first.
  std::deque<Artifact> artifacts;
  /// Cubins of an architecture that `--arch` does not select.
  std::vector<std::string> left_out;

  std::vector<const Artifact*> artifact_list() const;
};

Inputs read_inputs(const CheckOptions& options);

/// What made the cubin: the toolchain, if one is given, and the ptxas that the cubin names. Throws
/// Error if the two disagree.
Fingerprint fingerprint_of(const Artifact& cubin, const Toolchain* toolchain);

}  // namespace plumbline
