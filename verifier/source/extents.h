#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

/// Where each function lies in a text from mask_non_code.
namespace plumbline {

/// From the first decorator or word of the heading, to the body's last character.
struct FunctionExtent {
  /// Unqualified; `<lambda>` for Python's lambdas.
  std::string name;
  size_t first = 0;
  size_t last = 0;
  /// Python's `def` or `lambda`; otherwise the brace that opens the body.
  size_t mark = 0;
  /// Past any decorators or attributes.
  size_t keyword = 0;
  /// The first word or sign of the body, which may be its closing brace.
  size_t body = 0;
};

std::vector<FunctionExtent> python_extents(std::string_view code);
std::vector<FunctionExtent> cpp_extents(std::string_view code);
std::vector<FunctionExtent> rust_extents(std::string_view code);

}  // namespace plumbline
