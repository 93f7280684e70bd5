#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/artifact.h"
#include "support/progress.h"
#include "support/shared_bytes.h"

namespace plumbline {

struct ReadOptions {
  /// Read a cubin's DIEs with a second library too, and note any difference as an irregularity.
  bool cross_check = false;
  /// If there are any, a container's cubin that has none of these functions is only skimmed.
  std::span<const std::string> kernels;
  /// Threads, or 0 for one on each core.
  size_t jobs = 1;
  Progress progress;
  /// Keeps the bytes in memory. Without one, an artifact copies those that it needs.
  SharedBytes::Owner owner;
};

/// Anything but a container. Its kind comes from its content.
Artifact read_image(std::string_view bytes, const ReadOptions& options);

/// Reads the artifact in a file. Errors name `path`.
Artifact read_artifact(const std::string& path, const ReadOptions& options);
Artifact read_artifact(const std::string& path, std::string_view bytes, const ReadOptions& options);

}  // namespace plumbline
