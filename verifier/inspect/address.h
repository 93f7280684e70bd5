#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/artifact.h"

namespace plumbline {

/// A place in code, as a debugger, a sanitizer or a core dump names it.
struct Address {
  /// A symbol, a source name or a demangled name.
  std::string function;
  uint64_t offset = 0;
};

/// From `scale+0x1a0`, or a line of a log with `<scale(float*)+416>`, `at scale+0x1a0 in a.cu:3` or
/// `at 0x1a0 in scale`. Nothing if the line has no address.
std::optional<Address> parse_address(std::string_view line);

/// The one function of the cubins that `name` means; of several with one symbol, the first. Throws
/// Error if there is none, or several.
const Function& function_named(std::span<const Artifact> cubins, std::string_view name);

}  // namespace plumbline
