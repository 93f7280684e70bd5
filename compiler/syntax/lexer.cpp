#include "syntax/lexer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include <fmt/core.h>

#include "support/text.h"
#include "syntax/diagnostic.h"

namespace plumbline::compiler {
namespace {

// CPython's own limits.
constexpr size_t kBracketLimit = 200;
constexpr size_t kIndentLimit = 100;

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

constexpr auto kLongOperators = std::to_array<std::string_view>(
    {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==",
     "!=",  "->",  ":=",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "@="});

constexpr auto kStringPrefixes =
    std::to_array<std::string_view>({"r", "u", "b", "f", "br", "rb", "fr", "rf"});

/// The UTF-8 of spaces and punctuation that come with text pasted from a page. Any other character
/// outside ASCII counts as a letter.
constexpr auto kStrayCharacters =
    std::to_array<std::string_view>({"\u00a0", "\u00d7", "\u2009", "\u200b", "\u2013", "\u2014",
                                     "\u2018", "\u2019", "\u201c", "\u201d", "\u2212", "\ufeff"});

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

char lower(char byte) {
  return static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
}

class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : file_(file), text_(file.text) {}

  std::vector<Token> run() && {
    while (begin_line()) read_line();
    for (size_t open = indents_.size(); open > 1; --open) add(TokenKind::kDedent, mark());
    add(TokenKind::kEnd, mark());
    return std::move(tokens_);
  }

 private:
  struct Mark {
    size_t offset;
    Position position;
  };
  /// Measured with tabs of 8 and of 1. The two must agree on which lines are deeper.
  struct Indent {
    size_t wide = 0;
    size_t narrow = 0;
  };
  struct Quoting {
    Mark opening;
    std::string_view quote;
    bool is_raw;
  };

  Mark mark() const { return {offset_, {line_, static_cast<uint32_t>(offset_ - line_start_ + 1)}}; }
  std::string_view rest() const { return text_.substr(offset_); }
  char peek(size_t ahead = 0) const {
    return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
  }

  void advance(size_t count = 1) {
    for (; count > 0 && offset_ < text_.size(); --count) {
      if (text_[offset_++] != '\n') continue;
      ++line_;
      line_start_ = offset_;
    }
  }

  void add(TokenKind kind, const Mark& begin) {
    tokens_.push_back({kind,
                       text_.substr(begin.offset, offset_ - begin.offset),
                       {begin.position, mark().position}});
  }

  void take(TokenKind kind, size_t length) {
    const Mark begin = mark();
    advance(length);
    add(kind, begin);
  }

  [[noreturn]] void refuse(const Position& position, std::string message) const {
    throw Diagnostic({&file_, {position, position}, std::move(message)});
  }

  void skip_comment() {
    if (peek() == '#') advance(std::min(rest().find('\n'), rest().size()));
  }

  void skip_continuation() {
    if (peek(1) != '\n') refuse(mark().position, "a line ends right after a backslash");
    if (peek(2) == '\0') refuse(mark().position, "the file ends after a backslash");
    advance(2);
  }

  Indent measure_indent() {
    Indent indent;
    // After a backslash, the first line that has any indentation sets it.
    for (bool is_set = false; contains(std::string_view(" \t\f\\"), peek());) {
      if (peek() == '\\') {
        is_set = indent.wide > 0;
        skip_continuation();
        continue;
      }
      if (!is_set) {
        indent = peek() == '\f' ? Indent{}
                                : Indent{peek() == ' ' ? indent.wide + 1 : (indent.wide | 7) + 1,
                                         indent.narrow + 1};
      }
      advance();
    }
    return indent;
  }

  /// Goes to the next line with code, if there is one.
  bool begin_line() {
    for (; peek() != '\0'; advance()) {
      const Indent indent = measure_indent();
      skip_comment();
      if (peek() == '\n' || peek() == '\0') continue;
      change_indent(indent);
      return true;
    }
    return false;
  }

  void change_indent(const Indent& indent) {
    bool is_consistent = indent.narrow > indents_.back().narrow;
    if (indent.wide > indents_.back().wide) {
      if (indents_.size() == kIndentLimit)
        refuse(mark().position, "too many levels of indentation");
      indents_.push_back(indent);
      add(TokenKind::kIndent, mark());
    } else {
      for (; indent.wide < indents_.back().wide; indents_.pop_back())
        add(TokenKind::kDedent, mark());
      if (indent.wide != indents_.back().wide) {
        refuse(mark().position, "the indentation matches no outer level");
      }
      is_consistent = indent.narrow == indents_.back().narrow;
    }
    if (!is_consistent) refuse(mark().position, "the indentation mixes tabs and spaces");
  }

  void skip_space() {
    while (true) {
      skip_comment();
      if (peek() == '\\') {
        skip_continuation();
      } else if (contains(std::string_view(" \t\f"), peek()) ||
                 (peek() == '\n' && !brackets_.empty())) {
        advance();
      } else {
        break;
      }
    }
    if (peek() == '\0' && !brackets_.empty()) {
      refuse(brackets_.back().position,
             fmt::format("'{}' was never closed", text_[brackets_.back().offset]));
    }
  }

  void read_line() {
    for (skip_space(); peek() != '\n' && peek() != '\0'; skip_space()) read_token();
    add(TokenKind::kNewline, mark());
    advance();
  }

  bool at_letter() const {
    const auto byte = static_cast<unsigned char>(peek());
    if (byte < 0x80) return std::isalpha(byte) != 0 || byte == '_';
    for (const std::string_view stray : kStrayCharacters) {
      if (rest().starts_with(stray)) {
        refuse(mark().position, fmt::format("the character '{}' is not ASCII's own", stray));
      }
    }
    return true;
  }

  bool at_quote() const { return peek() == '"' || peek() == '\''; }

  void read_token() {
    const Mark begin = mark();
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return read_number();
    while (at_letter() || is_digit(peek())) advance();
    const std::string_view word = text_.substr(begin.offset, offset_ - begin.offset);
    if (at_quote()) {
      std::string prefix(word);
      std::ranges::transform(prefix, prefix.begin(), lower);
      if (prefix.empty() || contains(kStringPrefixes, prefix)) return read_string(begin);
    }
    if (word.empty()) return read_operator();
    add(std::ranges::binary_search(kKeywords, word) ? TokenKind::kReserved : TokenKind::kName,
        begin);
  }

  void skip_digits(std::string_view digits) {
    while (contains(digits, lower(peek(peek() == '_' ? 1 : 0)))) advance();
  }

  void read_number() {
    constexpr std::string_view kDigits = "0123456789abcdef";
    const Mark begin = mark();
    if (peek() == '0' && contains(std::string_view("xob"), lower(peek(1)))) {
      const size_t radix = lower(peek(1)) == 'x' ? 16 : 10;
      advance(2);
      skip_digits(kDigits.substr(0, radix));
      return add(TokenKind::kNumber, begin);
    }
    const std::string_view decimal = kDigits.substr(0, 10);
    skip_digits(decimal);
    if (peek() == '.') {
      advance();
      if (is_digit(peek())) skip_digits(decimal);
    }
    const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (lower(peek()) == 'e' && is_digit(peek(1 + sign))) {
      advance(1 + sign);
      skip_digits(decimal);
    }
    if (lower(peek()) == 'j') advance();
    add(TokenKind::kNumber, begin);
  }

  void open_bracket() {
    if (brackets_.size() == kBracketLimit) refuse(mark().position, "too many nested brackets");
    brackets_.push_back(mark());
    take(TokenKind::kReserved, 1);
  }

  void read_operator() {
    constexpr std::string_view kOpening = "([{";
    constexpr std::string_view kClosing = ")]}";
    for (const std::string_view spelling : kLongOperators) {
      if (rest().starts_with(spelling)) return take(TokenKind::kReserved, spelling.size());
    }
    if (contains(kOpening, peek())) return open_bracket();
    if (contains(kClosing, peek())) {
      if (brackets_.empty() || text_[brackets_.back().offset] != kOpening[kClosing.find(peek())]) {
        refuse(mark().position, fmt::format("unmatched '{}'", peek()));
      }
      brackets_.pop_back();
    } else if (!contains(std::string_view("+-*/%&|^~<>@=.,:;!"), peek())) {
      refuse(mark().position, fmt::format("invalid character '{}'", peek()));
    }
    take(TokenKind::kReserved, 1);
  }

  void require_open(const Quoting& quoting) const {
    if (peek() == '\0' || (peek() == '\n' && quoting.quote.size() == 1)) {
      refuse(quoting.opening.position, "the string is never closed");
    }
  }

  void read_string(const Mark& begin) {
    const std::string_view prefix = text_.substr(begin.offset, offset_ - begin.offset);
    const size_t length = peek(1) == peek() && peek(2) == peek() ? 3 : 1;
    const Quoting quoting{begin, rest().substr(0, length), has_prefix(prefix, 'r')};
    advance(length);
    if (has_prefix(prefix, 'f')) {
      add(TokenKind::kFormatBegin, begin);
      read_format_parts(quoting, false);
      return take(TokenKind::kFormatEnd, length);
    }
    for (; !rest().starts_with(quoting.quote); advance(peek() == '\\' ? 2 : 1))
      require_open(quoting);
    advance(length);
    add(TokenKind::kString, begin);
  }

  void skip_format_escape(const Quoting& quoting) {
    if (!quoting.is_raw && rest().starts_with("\\N{")) {
      for (; peek() != '}'; advance()) require_open(quoting);
      return advance();
    }
    advance(peek(1) == '{' || peek(1) == '}' ? 1 : 2);
  }

  void read_format_text(const Quoting& quoting, bool is_specification) {
    const Mark begin = mark();
    while (!rest().starts_with(quoting.quote)) {
      require_open(quoting);
      if (peek() == '\\') {
        skip_format_escape(quoting);
      } else if (peek() != '{' && peek() != '}') {
        advance();
      } else if (!is_specification && peek(1) == peek()) {
        advance(2);
      } else {
        break;
      }
    }
    if (offset_ > begin.offset) add(TokenKind::kFormatText, begin);
  }

  /// Up to the closing quote, or to the `}` after a format specification.
  void read_format_parts(const Quoting& quoting, bool is_specification) {
    for (read_format_text(quoting, is_specification); peek() == '{';
         read_format_text(quoting, is_specification)) {
      read_replacement_field(quoting);
    }
    if ((peek() == '}') != is_specification) {
      refuse(mark().position, is_specification ? "expected '}'" : "a single '}' in an f-string");
    }
  }

  void read_replacement_field(const Quoting& quoting) {
    open_bracket();
    const size_t depth = brackets_.size();
    while (brackets_.size() >= depth) {
      skip_space();
      if (brackets_.size() == depth && peek() == ':') {
        take(TokenKind::kReserved, 1);
        read_format_parts(quoting, true);
      }
      read_token();
    }
  }

  const SourceFile& file_;
  std::string_view text_;
  size_t offset_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
  std::vector<Indent> indents_{1};
  std::vector<Mark> brackets_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const SourceFile& file) {
  return Lexer(file).run();
}

bool has_prefix(std::string_view token, char lower_case) {
  return std::ranges::any_of(token.substr(0, token.find_first_of("'\"")),
                             [&](char letter) { return lower(letter) == lower_case; });
}

}  // namespace plumbline::compiler
