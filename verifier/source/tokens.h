#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "source/masking.h"

namespace plumbline {

/// A word, or any other single character but a space. Newlines are tokens only on request.
struct Token {
  std::string_view text;
  size_t offset = 0;

  bool is_word() const { return is_identifier_byte(text.front()); }
  /// 1 for `(`, `[` and `{`; -1 for their closers; else 0.
  int bracket_step() const {
    const char byte = text.front();
    if (byte == '(' || byte == '[' || byte == '{') return 1;
    return byte == ')' || byte == ']' || byte == '}' ? -1 : 0;
  }
};

/// Cuts tokens as they are asked for.
class TokenReader {
 public:
  /// The first token is the one at or after the offset `from`.
  TokenReader(std::string_view code, size_t from, bool with_newlines = false)
      : code_(code), at_(from), with_newlines_(with_newlines) {}

  std::optional<Token> next() {
    for (; at_ < code_.size(); ++at_) {
      const char first = code_[at_];
      if (first == ' ' || first == '\t' || first == '\f' || (first == '\n' && !with_newlines_))
        continue;
      if (first == '\\' && code_.substr(at_ + 1).starts_with('\n')) {
        ++at_;
        continue;
      }
      size_t end = at_ + 1;
      if (is_identifier_byte(first)) {
        while (end < code_.size() && is_identifier_byte(code_[end])) ++end;
      }
      const Token token{{code_.data() + at_, end - at_}, at_};
      at_ = end;
      return token;
    }
    return std::nullopt;
  }

 private:
  std::string_view code_;
  size_t at_;
  bool with_newlines_;
};

std::vector<Token> tokens_of(std::string_view code, bool with_newlines);

}  // namespace plumbline
