#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace plumbline::ptx {

/// A name, a number, a dot with its word (`.entry`, `.shared::cta`), a string with its quotes, or
/// one other character. Empty at the end.
struct Token {
  std::string_view text;
  uint32_t line = 0;
  /// The line of the comment with which LLVM opens the inline assembly that it is in. Else 0.
  uint32_t assembly = 0;

  bool operator==(std::string_view other) const { return text == other; }
  bool is_end() const { return text.empty(); }
  bool is_string() const { return text.starts_with('"'); }
  bool is_dotted() const { return text.size() > 1 && text.front() == '.'; }
  bool is_number() const { return !is_end() && text.front() >= '0' && text.front() <= '9'; }
  bool is_name() const;
  /// 1 for `(`, `[` and `{`; -1 for their closers; else 0.
  int bracket_step() const;
};

/// Skips spaces, NULs, comments and the preprocessor's line markers. Throws Error for a string
/// without an end.
class Lexer {
 public:
  /// Lines end in LF; in a text that has none, in CR, or else in NUL.
  explicit Lexer(std::string_view text);
  Lexer(std::string_view text, char line_end);

  const Token& peek() const { return next_; }
  Token take();
  /// Takes the next token if it is this one.
  bool accept(std::string_view wanted);
  /// The text up to the next semicolon, which goes too. It is far quicker than the tokens.
  std::string_view take_statement();
  /// The lines after the next token's, of whatever language, up to one that starts with `closer`.
  std::string_view take_lines_until(std::string_view closer);

  /// The line of the token that was taken last.
  uint32_t last_line() const { return last_line_; }
  bool has_seen_line_marker() const { return has_seen_line_marker_; }

 private:
  Token scan();
  void skip_gaps();
  bool skip_comment();
  void skip_string();
  void skip_word();
  void advance_to(size_t place);

  std::string_view text_;
  char line_end_;
  size_t at_ = 0;
  uint32_t line_ = 1;
  uint32_t last_line_ = 0;
  uint32_t assembly_ = 0;
  bool has_seen_line_marker_ = false;
  Token next_;
};

/// Decimal, hexadecimal, octal or binary, as in C, and perhaps with a `U`.
std::optional<uint64_t> parse_integer(std::string_view word);

}  // namespace plumbline::ptx
