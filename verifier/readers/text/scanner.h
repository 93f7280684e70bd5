#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

/// The tokens of PTX and of LLVM IR.
namespace plumbline::text {

enum class Dialect : uint8_t { kPtx, kLlvmIr };

/// A word (with its sigil, as in `%r1` or `@"a name"`), a string with its quotes, or one other
/// character. Empty at the end.
struct Token {
  std::string_view text;
  uint32_t line = 0;
  /// Between the comments that LLVM puts around inline assembly in PTX.
  bool is_in_assembly = false;

  bool operator==(std::string_view other) const { return text == other; }
  bool is_end() const { return text.empty(); }
  bool is_string() const { return text.starts_with('"'); }
  /// 1 for `(`, `[`, `{` and `<`; -1 for their closers; else 0.
  int bracket_step() const;
};

/// Skips spaces, comments and NULs. Throws Error for a string without an end.
class Scanner {
 public:
  Scanner(std::string_view text, Dialect dialect, uint32_t first_line = 1);

  const Token& peek() const { return next_; }
  Token take();
  /// Takes the next token if it is this one.
  bool accept(std::string_view wanted);
  /// Passes over the next token and all text, of whatever language, up to and with `closer`.
  void skip_text_until(std::string_view closer);

 private:
  Token scan();
  void skip_gaps();
  void skip_comment(std::string_view closer);
  void skip_string();
  void skip_word();

  std::string_view text_;
  Dialect dialect_;
  size_t at_ = 0;
  uint32_t line_;
  bool is_in_assembly_ = false;
  Token next_;
};

/// The first token, to tell what a file is. Empty if there is none.
std::string_view first_word(std::string_view text, Dialect dialect);

/// The text from the start of `first` to the end of `last`.
std::string_view text_between(const Token& first, const Token& last);

/// Decimal, or hexadecimal after `0x`. A negative number wraps around.
std::optional<uint64_t> parse_number(std::string_view word);

}  // namespace plumbline::text
