#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace plumbline {

/// A word, or any other single character but a space. Newlines are tokens only on request.
struct Token {
  std::string_view text;
  size_t offset = 0;

  bool is_word() const;
  /// 1 for `(`, `[` and `{`; -1 for their closers; else 0.
  int bracket_step() const {
    const char byte = text.front();
    if (byte == '(' || byte == '[' || byte == '{') return 1;
    return byte == ')' || byte == ']' || byte == '}' ? -1 : 0;
  }
};

std::vector<Token> tokens_of(std::string_view code, bool with_newlines);
/// Appends those from the offset `begin` on.
void add_tokens(std::string_view code, size_t begin, bool with_newlines,
                std::vector<Token>& tokens);

}  // namespace plumbline
