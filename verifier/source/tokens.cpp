#include "source/tokens.h"

#include <algorithm>

#include "source/masking.h"

namespace plumbline {

bool Token::is_word() const {
  return is_identifier_byte(text.front());
}

int Token::bracket_step() const {
  if (text == "(" || text == "[" || text == "{") return 1;
  return text == ")" || text == "]" || text == "}" ? -1 : 0;
}

std::vector<Token> tokens_of(std::string_view code, bool with_newlines) {
  std::vector<Token> tokens;
  for (size_t at = 0, end = 0; at < code.size(); at = end) {
    end = at + 1;
    const char first = code[at];
    if (first == ' ' || first == '\t' || first == '\f' || (first == '\n' && !with_newlines))
      continue;
    if (first == '\\' && code.substr(end).starts_with('\n')) {
      ++end;
      continue;
    }
    if (is_identifier_byte(first))
      end = std::ranges::find_if_not(code.substr(end), is_identifier_byte) - code.begin();
    tokens.push_back({code.substr(at, end - at), at});
  }
  return tokens;
}

}  // namespace plumbline
