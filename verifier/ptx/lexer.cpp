#include "ptx/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

constexpr std::array<bool, 256> table_of(std::string_view bytes) {
  std::array<bool, 256> table{};
  for (const char byte : bytes) table.at(byte) = true;
  return table;
}

constexpr std::array<bool, 256> kWordBytes =
    table_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%");
constexpr std::array<bool, 256> kStatementStops = table_of({";/\"#\n\r\0", 7});

bool is_word_byte(char byte) {
  return kWordBytes[static_cast<uint8_t>(byte)];
}

char line_end_of(std::string_view text) {
  if (text.find('\n') != std::string_view::npos) return '\n';
  return text.find('\r') != std::string_view::npos ? '\r' : '\0';
}

}  // namespace

bool Token::is_name() const {
  return !is_end() && !is_number() && is_word_byte(text.front());
}

int Token::bracket_step() const {
  if (text.size() != 1) return 0;
  const char byte = text.front();
  return static_cast<int>(byte == '(' || byte == '[' || byte == '{') -
         static_cast<int>(byte == ')' || byte == ']' || byte == '}');
}

Lexer::Lexer(std::string_view text) : Lexer(text, line_end_of(text)) {}

Lexer::Lexer(std::string_view text, char line_end)
    : text_(text), line_end_(line_end), next_(scan()) {}

Token Lexer::take() {
  last_line_ = next_.line;
  return std::exchange(next_, scan());
}

bool Lexer::accept(std::string_view wanted) {
  const bool is_there = next_ == wanted;
  if (is_there) take();
  return is_there;
}

std::string_view Lexer::take_statement() {
  const size_t start = at_ -= next_.text.size();
  while (true) {
    while (at_ < text_.size() && !kStatementStops[static_cast<uint8_t>(text_[at_])]) ++at_;
    if (at_ == text_.size() || text_[at_] == ';') break;
    if (text_[at_] == '"') {
      skip_string();
    } else if (!skip_comment()) {
      advance_to(at_ + 1);
    }
  }
  const std::string_view statement = text_.substr(start, at_ - start);
  at_ = std::min(at_ + 1, text_.size());
  last_line_ = line_;
  next_ = scan();
  return statement;
}

std::string_view Lexer::take_lines_until(std::string_view closer) {
  const size_t end = std::min(text_.find(line_end_ + std::string(closer), at_), text_.size());
  const size_t start = std::min(text_.find(line_end_, at_), end);
  advance_to(end);
  next_ = scan();
  return start < end ? text_.substr(start + 1, end - start) : "";
}

void Lexer::advance_to(size_t place) {
  line_ += static_cast<uint32_t>(std::ranges::count(text_.substr(at_, place - at_), line_end_));
  at_ = place;
}

bool Lexer::skip_comment() {
  const std::string_view rest = text_.substr(at_);
  if (rest.starts_with("/*")) {
    const size_t closer = rest.find("*/", 2);
    advance_to(closer == std::string_view::npos ? text_.size() : at_ + closer + 2);
    return true;
  }
  if (!rest.starts_with("//") && !rest.starts_with('#') && !rest.starts_with("@@DWARF"))
    return false;
  has_seen_line_marker_ = has_seen_line_marker_ || rest.starts_with('#');
  if (rest.starts_with("// begin inline asm")) {
    assembly_ = line_;
  }
  if (rest.starts_with("// end inline asm")) assembly_ = 0;
  at_ += std::min(rest.find(line_end_), rest.size());
  return true;
}

void Lexer::skip_gaps() {
  while (at_ < text_.size()) {
    const char byte = text_[at_];
    if (static_cast<uint8_t>(byte) <= ' ') {
      line_ += static_cast<uint32_t>(byte == line_end_);
      ++at_;
    } else if ((byte != '/' && byte != '#' && byte != '@') || !skip_comment()) {
      return;
    }
  }
}

void Lexer::skip_string() {
  for (++at_; at_ < text_.size() && text_[at_] != '"' && text_[at_] != line_end_; ++at_) {
    if (text_[at_] == '\\') ++at_;
  }
  if (at_ >= text_.size() || text_[at_] != '"') fail("line {}: a string has no end", line_);
  ++at_;
}

void Lexer::skip_word() {
  const char first = text_[at_];
  const bool is_number = first >= '0' && first <= '9';
  size_t at = at_ + 1;
  while (true) {
    while (at < text_.size() && is_word_byte(text_[at])) ++at;
    const std::string_view rest = text_.substr(at);
    if (is_number ? !rest.starts_with('.') : first != '.' || !rest.starts_with("::")) break;
    at += is_number ? 1 : 2;
  }
  at_ = at;
}

Token Lexer::scan() {
  skip_gaps();
  const size_t start = at_;
  if (at_ < text_.size()) {
    const char first = text_[at_];
    if (first == '"') {
      skip_string();
    } else if (first == '.' || is_word_byte(first)) {
      skip_word();
    } else {
      ++at_;
    }
  }
  return {text_.substr(start, at_ - start), line_, assembly_};
}

std::optional<uint64_t> parse_integer(std::string_view word) {
  if (word.ends_with('U')) word.remove_suffix(1);
  if (word.size() < 2 || word.front() != '0') return number_in<uint64_t>(word);
  if (word[1] == 'x' || word[1] == 'X') return number_in<uint64_t>(word.substr(2), 16);
  if (word[1] == 'b' || word[1] == 'B') return number_in<uint64_t>(word.substr(2), 2);
  return number_in<uint64_t>(word, 8);
}

}  // namespace plumbline::ptx
