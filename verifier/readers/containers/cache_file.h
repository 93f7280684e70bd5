#pragma once

#include <optional>
#include <string_view>

#include "support/shared_bytes.h"

/// The files in which CuPy and the CuTe DSL cache GPU code. Each has a hash of its content.
namespace plumbline::containers {

struct CacheFile {
  /// "CuPy" or "CuTe DSL".
  std::string_view cache;
  /// What lies behind the hash and any names. Empty if it is stale.
  std::string_view payload;
  /// The hash does not fit, so its owner would compile it again.
  bool is_stale = false;
  /// Holds the payload, if the file itself does not.
  SharedBytes::Owner owner;
};

/// Nothing for any other file. CuPy's payload is an image, and the CuTe DSL's a fatbin. Throws
/// Error.
std::optional<CacheFile> open_cache_file(std::string_view path, std::string_view bytes);

}  // namespace plumbline::containers
