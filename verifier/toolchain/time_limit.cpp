#include "toolchain/time_limit.h"

#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace plumbline {

std::chrono::seconds time_limit(std::chrono::seconds usual) {
  const std::optional<std::string> text = environment_variable("PLUMBLINE_TIME_LIMIT");
  if (!text) return usual;
  const int seconds = number_in<int>(*text).value_or(0);
  if (seconds <= 0) {
    fail("PLUMBLINE_TIME_LIMIT: \"{}\" is not a number of seconds above 0", *text);
  }
  return std::chrono::seconds(seconds);
}

}  // namespace plumbline
