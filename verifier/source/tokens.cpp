#include "source/tokens.h"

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
    while (end < code.size() && is_identifier_byte(code[at]) && is_identifier_byte(code[end]))
      ++end;
    if (code.substr(at).starts_with("\\\n")) {
      ++end;
    } else if (code[at] == '\n' ? with_newlines
                                : code[at] != ' ' && code[at] != '\t' && code[at] != '\f') {
      tokens.push_back({code.substr(at, end - at), at});
    }
  }
  return tokens;
}

}  // namespace plumbline
