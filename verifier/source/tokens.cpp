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
  add_tokens(code, 0, with_newlines, tokens);
  return tokens;
}

void add_tokens(std::string_view code, size_t begin, bool with_newlines,
                std::vector<Token>& tokens) {
  constexpr std::string_view kRun = "        ";
  for (size_t at = begin, end = 0; at < code.size(); at = end) {
    end = at + 1;
    const char first = code[at];
    // Masked comments and indentation are most of a header.
    while (first == ' ' && code.substr(end).starts_with(kRun)) end += kRun.size();
    if (first == ' ' || first == '\t' || first == '\f' || (first == '\n' && !with_newlines))
      continue;
    if (first == '\\' && code.substr(end).starts_with('\n')) {
      ++end;
      continue;
    }
    if (is_identifier_byte(first)) {
      while (end < code.size() && is_identifier_byte(code[end])) ++end;
    }
    tokens.push_back({{code.data() + at, end - at}, at});
  }
}

}  // namespace plumbline
