#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "manifest/manifest.h"
#include "source/source_file.h"

/// Frames written as `"function: text"`, which survive edits elsewhere in the file.
namespace plumbline {

struct ListedSource {
  /// As the manifest's `sources` has it.
  std::string name;
  const SourceFile* file = nullptr;
};

/// Throws Error unless exactly one line of the function holds the text.
FramePattern resolve_anchor(const std::string& anchor, std::span<const ListedSource> sources);

/// An anchor that resolves to this line, if there is one.
std::optional<std::string> anchor_for(std::string_view function, const SourceFile& file,
                                      uint32_t line, std::span<const ListedSource> sources);

}  // namespace plumbline
