#include "cli/console.h"

#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text.h"

namespace plumbline::cli {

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

void complain(std::string_view level, std::string_view message) {
  std::fputs(fmt::format("plumbline: {}: {}\n", level, printable(message)).c_str(), stderr);
}

bool wants_colour() {
  return isatty(STDOUT_FILENO) != 0 && !environment_variable("NO_COLOR") &&
         environment_variable("TERM") != "dumb";
}

void require_distinct(const std::string& output, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    std::error_code either_is_absent;
    if (std::filesystem::equivalent(output, input, either_is_absent)) {
      fail("{}: the output would replace an input", output);
    }
  }
}

}  // namespace plumbline::cli
