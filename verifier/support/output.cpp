#include "support/output.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "support/error.h"
#include "support/files.h"

namespace plumbline {

bool is_standard_output(const std::string& path) {
  return path.empty() || path == "-" || path == "/dev/stdout";
}

void emit(const std::string& path, std::string_view text) {
  if (is_standard_output(path)) {
    within("standard output", [&] { write_all(STDOUT_FILENO, text); });
  } else {
    replace_file(path, text);
  }
}

bool has_content_to_lose(const std::string& output) {
  std::error_code is_no_regular_file;
  return !is_standard_output(output) &&
         std::filesystem::file_size(output, is_no_regular_file) > 0 && !is_no_regular_file;
}

bool is_among(const std::string& path, std::span<const std::string> others) {
  return std::ranges::any_of(others, [&](const std::string& other) {
    std::error_code either_is_absent;
    return std::filesystem::equivalent(path, other, either_is_absent);
  });
}

void require_distinct(const std::string& output, std::span<const std::string> inputs) {
  if (is_among(output, inputs)) fail("{}: the output would replace an input", output);
}

void require_earlier_outputs(std::span<const std::string> outputs, const std::string& marker) {
  const auto other = std::ranges::find_if(outputs, has_content_to_lose);
  if (other != outputs.end() && !has_content_to_lose(marker))
    fail("{}: the output would replace a file that no earlier run wrote", *other);
}

}  // namespace plumbline
