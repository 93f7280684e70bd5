#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "readers/containers/images.h"
#include "readers/read_artifact.h"
#include "support/files.h"

namespace plumbline {

/// What a file holds: itself, or the images in its fatbins.
struct FileContents : containers::Overview {
  /// The number of images that are selected.
  size_t image_count = 0;

  bool has_gpu_code() const { return image_count > 0 || has_other_archs; }
};

/// Throws Error if the file has GPU code, and none that can be read.
void require_readable(const std::string& path, const containers::Listing& listing);

/// Lists the images of some files, and decodes them on request. Errors name the file and the
/// member.
class ImageReader {
 public:
  /// `archs`, unless it is empty, selects among cubins, and among the PTX of a container. Throws
  /// Error if none of the files has GPU code.
  ImageReader(std::span<const std::string> paths, ReadOptions options,
              const std::vector<std::string>& archs);

  /// One for each path.
  const std::vector<FileContents>& files() const { return files_; }
  size_t images_left() const { return pieces_.size() - next_; }
  /// Whether each image lies in a container.
  bool has_only_members() const;

  /// The next `count` images, and the rest of the last one's fatbin. They are decoded in parallel.
  std::vector<Artifact> read(size_t count = SIZE_MAX);

 private:
  struct Piece {
    containers::Image image;
    size_t file = 0;
  };

  std::span<const std::string> paths_;
  ReadOptions options_;
  std::vector<FileContents> files_;
  std::vector<std::shared_ptr<const MappedFile>> mappings_;
  std::vector<SharedBytes::Owner> owners_;
  std::vector<Piece> pieces_;
  size_t next_ = 0;
  /// The first file whose pages may be in memory from the last `read`.
  size_t first_in_memory_ = 0;
};

/// The artifacts of one file, for a command that shows them. Throws Error if there is none.
std::vector<Artifact> read_selected(const std::string& path, const ReadOptions& options,
                                    const std::vector<std::string>& archs);

}  // namespace plumbline
