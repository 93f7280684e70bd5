#pragma once

#include <string>
#include <vector>

#include "readers/read_artifact.h"

namespace plumbline {

/// What a file holds: itself, or the images in its fatbins.
struct FileContents {
  std::vector<Artifact> artifacts;
  /// The architectures of the cubins and PTX images that it holds, selected or not.
  std::vector<std::string> archs;
  /// Whether `archs` left something out.
  bool has_other_archs = false;
  /// Each kind of image that cannot be read, such as "LTO IR".
  std::vector<std::string> unread;
};

/// `archs`, unless it is empty, selects among cubins, and among the PTX of a container. Errors name
/// the file and the member.
FileContents read_file(const std::string& path, const ReadOptions& options,
                       const std::vector<std::string>& archs);

/// The artifacts of one file, for a command that shows them. Throws Error if there is none.
std::vector<Artifact> read_selected(const std::string& path, const ReadOptions& options,
                                    const std::vector<std::string>& archs);

}  // namespace plumbline
