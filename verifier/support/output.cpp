#include "support/output.h"

#include <unistd.h>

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

void require_distinct(const std::string& output, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    std::error_code either_is_absent;
    if (std::filesystem::equivalent(output, input, either_is_absent)) {
      fail("{}: the output would replace an input", output);
    }
  }
}

}  // namespace plumbline
