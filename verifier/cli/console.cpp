#include "cli/console.h"

#include <unistd.h>

#include <cstdio>

#include <fmt/core.h>

#include "support/process.h"
#include "support/text.h"

namespace plumbline::cli {

void complain(std::string_view level, std::string_view message) {
  std::fputs(fmt::format("plumbline: {}: {}\n", level, printable(message)).c_str(), stderr);
}

bool wants_colour() {
  return isatty(STDOUT_FILENO) != 0 && !environment_variable("NO_COLOR") &&
         environment_variable("TERM") != "dumb";
}

}  // namespace plumbline::cli
