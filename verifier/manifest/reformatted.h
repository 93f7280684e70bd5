#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "source/source_file.h"

namespace plumbline {

/// The first and the last line of each statement of `function` that has the code `text`, however it
/// is spaced, wrapped, bracketed or quoted.
std::vector<std::pair<uint32_t, uint32_t>> statements_with(const SourceFile& file,
                                                           std::string_view function,
                                                           std::string_view text);

}  // namespace plumbline
