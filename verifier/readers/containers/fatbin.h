#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/range.h"

namespace plumbline::containers {

/// One image of a fatbin. It points into the fatbin's bytes.
struct FatbinEntry {
  enum class Kind : uint8_t { kPtx, kCubin, kTileIr, kLtoIr, kUnknown };

  Kind kind = Kind::kUnknown;
  /// "sm_90a".
  std::string arch;
  uint32_t sm_number = 0;
  uint64_t flags = 0;
  std::string_view payload;
  uint64_t uncompressed_size = 0;
  /// Where the image lies in the unpacked payload, if `nvcc --concat` packed several together.
  std::optional<Range> part;

  /// Not filled beforehand, so that a size that is damaged costs no memory.
  using Buffer = std::shared_ptr<char[]>;  // NOLINT(modernize-avoid-c-arrays)

  /// Throws Error past the limit.
  uint64_t unpacked_size() const;
  /// The image itself. `buffer` holds it, if it was compressed.
  std::string_view unpack(Buffer& buffer) const;
};

using Fatbin = std::vector<FatbinEntry>;

bool is_fatbin(std::string_view bytes);

/// The first that lies anywhere in `bytes`, or nothing.
std::string_view find_fatbin(std::string_view bytes);

/// A file or a section holds any number of them, back to back.
std::vector<Fatbin> read_fatbins(std::string_view bytes);

}  // namespace plumbline::containers
