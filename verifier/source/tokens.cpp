#include "source/tokens.h"

#include <algorithm>

#include "source/masking.h"

namespace plumbline {

bool Token::is_word() const {
  return is_identifier_byte(text.front());
}

std::vector<Token> tokens_of(std::string_view code, bool with_newlines) {
  std::vector<Token> tokens;
  tokens.reserve(code.size() / 4);
  for (size_t at = 0, end = 0; at < code.size(); at = end) {
    end = at + 1;
    const char first = code[at];
    if (first == ' ' || first == '\t' || first == '\f' || (first == '\n' && !with_newlines))
      continue;
    if (first == '\\' && code.substr(end).starts_with('\n')) {
      ++end;
      continue;
    }
    if (is_identifier_byte(first)) {
      while (end < code.size() && is_identifier_byte(code[end])) ++end;
    }
    tokens.push_back({code.substr(at, end - at), at});
  }
  return tokens;
}

}  // namespace plumbline
