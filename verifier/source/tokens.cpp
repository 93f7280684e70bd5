#include "source/tokens.h"

namespace plumbline {

std::vector<Token> tokens_of(std::string_view code, bool with_newlines) {
  std::vector<Token> tokens;
  tokens.reserve(code.size() / 4);
  TokenReader in(code, 0, with_newlines);
  while (const std::optional<Token> token = in.next()) tokens.push_back(*token);
  return tokens;
}

}  // namespace plumbline
