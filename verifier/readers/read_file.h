#pragma once

#include <span>
#include <string>
#include <vector>

#include "readers/containers/images.h"
#include "readers/read_artifact.h"

namespace plumbline {

/// What a file holds: itself, or the images in its fatbins.
struct FileContents : containers::Overview {
  std::vector<Artifact> artifacts;

  bool has_gpu_code() const { return !artifacts.empty() || has_other_archs; }
};

/// Throws Error if the file has GPU code, and none that can be read.
void require_readable(const std::string& path, const containers::Listing& listing);

/// Decodes the images of all the files in parallel. `archs`, unless it is empty, selects among
/// cubins, and among the PTX of a container. Errors name the file and the member. It is one if none
/// of the files has GPU code.
std::vector<FileContents> read_files(std::span<const std::string> paths, const ReadOptions& options,
                                     const std::vector<std::string>& archs);

/// The artifacts of one file, for a command that shows them. Throws Error if there is none.
std::vector<Artifact> read_selected(const std::string& path, const ReadOptions& options,
                                    const std::vector<std::string>& archs);

}  // namespace plumbline
