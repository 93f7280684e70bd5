#pragma once

#include <string>
#include <vector>

#include "readers/containers/fatbin.h"
#include "support/shared_bytes.h"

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
  /// Set for a file of a cache, as in CacheFile.
  std::string_view cache;
  bool is_stale = false;
};

/// What a file holds. It points into the file's bytes.
struct Listing : Overview {
  std::vector<Image> images;
  /// As in CacheFile.
  SharedBytes::Owner owner;
};

enum class Content : uint8_t {
  kOther,
  /// Bytecode, LLVM IR for a GPU, PTX or a cubin.
  kImage,
  /// It may hold images.
  kContainer,
  /// Bitcode or LTO IR for a GPU, or a thin archive.
  kUnreadable,
};

Content content_of(std::string_view bytes);

/// `archs`, unless it is empty, selects among cubins, and among the PTX of a container. PTX that is
/// given by itself may be the input of a cubin for a later architecture. Errors name `path`.
Listing list_images(const std::string& path, std::string_view bytes,
                    const std::vector<std::string>& archs);

}  // namespace plumbline::containers
