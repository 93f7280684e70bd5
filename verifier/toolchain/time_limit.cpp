#include "toolchain/time_limit.h"

#include <charconv>

#include "support/error.h"
#include "support/process.h"

namespace plumbline {

std::chrono::seconds time_limit(std::chrono::seconds usual) {
  const std::optional<std::string> text = environment_variable("PLUMBLINE_TIME_LIMIT");
  if (!text) return usual;
  int seconds = 0;
  const char* const end = text->data() + text->size();
  if (std::from_chars(text->data(), end, seconds).ptr != end || seconds <= 0) {
    fail("PLUMBLINE_TIME_LIMIT: \"{}\" is not a number of seconds above 0", *text);
  }
  return std::chrono::seconds(seconds);
}

}  // namespace plumbline
