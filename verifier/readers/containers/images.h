#pragma once

#include <string>
#include <vector>

#include "readers/containers/fatbin.h"

namespace plumbline::containers {

/// Something to decode: a whole file, a member of an archive, or an entry of a fatbin.
struct Image {
  FatbinEntry content;
  /// As in Artifact.
  std::string member;
  size_t fatbin = 0;
  /// The file, and the way from there to the image, for an error.
  std::string place;
};

/// What is known of a file apart from the images that are read.
struct Overview {
  /// The architectures of its cubins and PTX images, selected or not, if any were asked for.
  std::vector<std::string> archs;
  /// Whether the selection left something out.
  bool has_other_archs = false;
  /// Each kind of image that cannot be read, such as "LTO IR".
  std::vector<std::string> unread;
};

/// What a file holds. It points into the file's bytes.
struct Listing : Overview {
  std::vector<Image> images;
};

/// `archs`, unless it is empty, selects among cubins, and among the PTX of a container. PTX that is
/// given by itself may be the input of a cubin for a later architecture. Errors name `path`.
Listing list_images(const std::string& path, std::string_view bytes,
                    const std::vector<std::string>& archs);

}  // namespace plumbline::containers
