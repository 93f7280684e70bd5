#include "cli/toml_limit.h"

#include <algorithm>

#include "support/error.h"

namespace plumbline::cli {
namespace {

constexpr size_t kNestingMarkLimit = 1024;

/// The size of the string that `text` starts with, or of all that is left if it has no end.
size_t size_of_toml_string(std::string_view text) {
  const char quote = text.front();
  const bool is_multi_line = text.size() >= 3 && text[1] == quote && text[2] == quote;
  const std::string_view delimiter = text.substr(0, is_multi_line ? 3 : 1);
  size_t at = delimiter.size();
  while (at < text.size() && !text.substr(at).starts_with(delimiter))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // Quotes just before the end of a multi-line string belong to it.
  return std::min(text.size(), is_multi_line ? text.find_first_not_of(quote, at) : at + 1);
}

}  // namespace

void require_shallow_toml(std::string_view text) {
  size_t marks = 0;
  for (size_t at = 0; (at = text.find_first_of("\"'#.[{", at)) != std::string_view::npos;) {
    if (text[at] == '#') {
      at = text.find('\n', at);
    } else if (text[at] == '"' || text[at] == '\'') {
      at += size_of_toml_string(text.substr(at));
    } else if (++marks <= kNestingMarkLimit) {
      ++at;
    } else {
      fail("line {}: more than the limit of {} dots and brackets outside strings",
           std::ranges::count(text.substr(0, at), '\n') + 1, kNestingMarkLimit);
    }
  }
}

}  // namespace plumbline::cli
