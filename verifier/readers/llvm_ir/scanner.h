#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

/// The tokens of LLVM IR.
namespace plumbline::llvm_ir {

/// A word (with its sigil, as in `%1` or `@"a name"`), a string with its quotes, or one other
/// character. Empty at the end.
struct Token {
  std::string_view text;
  uint32_t line = 0;

  bool operator==(std::string_view other) const { return text == other; }
  bool is_end() const { return text.empty(); }
  bool is_string() const { return text.starts_with('"'); }
  /// 1 for `(`, `[`, `{` and `<`; -1 for their closers; else 0.
  int bracket_step() const;
};

/// Skips spaces, comments and NULs. Lines end in LF, CRLF or CR. Throws Error for a string without
/// an end.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  const Token& peek() const { return next_; }
  /// The token after the next.
  const Token& peek_second() const { return second_; }
  Token take();

 private:
  Token scan();
  void skip_gaps();
  void advance_to(size_t place);

  std::string_view text_;
  size_t at_ = 0;
  uint32_t line_ = 1;
  Token next_;
  Token second_;
};

/// The text from the start of `first` to the end of `last`.
std::string_view text_between(const Token& first, const Token& last);

/// Decimal, or hexadecimal after `0x` or `u0x`. A negative number wraps around.
std::optional<uint64_t> parse_number(std::string_view word);

}  // namespace plumbline::llvm_ir
