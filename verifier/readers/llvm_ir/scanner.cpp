#include "readers/llvm_ir/scanner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

constexpr std::array<bool, 256> kWordBytes = [] {
  std::array<bool, 256> table{};
  for (const char byte :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-"))
    table.at(byte) = true;
  return table;
}();

bool is_sigil(char byte) {
  return byte == '%' || byte == '@' || byte == '!' || byte == '#' || byte == '^';
}

}  // namespace

int Token::bracket_step() const {
  if (text.size() != 1) return 0;
  switch (text.front()) {
    case '(':
    case '[':
    case '{':
    case '<':
      return 1;
    case ')':
    case ']':
    case '}':
    case '>':
      return -1;
    default:
      return 0;
  }
}

Scanner::Scanner(std::string_view text) : text_(text), next_(scan()), second_(scan()) {}

Token Scanner::take() {
  return std::exchange(next_, std::exchange(second_, scan()));
}

void Scanner::advance_to(size_t place) {
  for (; at_ < std::min(place, text_.size()); ++at_) {
    const char byte = text_[at_];
    const bool is_lone_return = byte == '\r' && !text_.substr(at_).starts_with("\r\n");
    line_ += static_cast<uint32_t>(byte == '\n' || is_lone_return);
  }
}

void Scanner::skip_gaps() {
  while (at_ < text_.size()) {
    const char byte = text_[at_];
    if (byte == ' ') {
      ++at_;
    } else if (static_cast<uint8_t>(byte) < ' ') {
      advance_to(at_ + 1);
    } else if (byte == ';') {
      while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
    } else if (byte == '/' && text_.substr(at_).starts_with("/*")) {
      advance_to(std::min(text_.find("*/", at_ + 2), text_.size()) + 2);
    } else {
      return;
    }
  }
}

Token Scanner::scan() {
  skip_gaps();
  const size_t start = at_;
  const uint32_t line = line_;
  if (at_ < text_.size()) {
    const bool is_quoted_comdat = text_[at_] == '$' && text_.substr(at_).starts_with("$\"");
    at_ += static_cast<size_t>(is_sigil(text_[at_]) || is_quoted_comdat);
    if (at_ < text_.size() && text_[at_] == '"') {
      const size_t closer = text_.find('"', at_ + 1);
      if (closer == std::string_view::npos) fail("line {}: a string has no end", line);
      advance_to(closer + 1);
    } else {
      while (at_ < text_.size() && kWordBytes[static_cast<uint8_t>(text_[at_])]) ++at_;
    }
    at_ = std::max(at_, start + 1);
  }
  return {text_.substr(start, at_ - start), line};
}

std::string_view text_between(const Token& first, const Token& last) {
  return {first.text.begin(), last.text.end()};
}

std::optional<uint64_t> parse_number(std::string_view word) {
  const bool is_negative = word.starts_with('-');
  word.remove_prefix(is_negative ? 1 : 0);
  word.remove_prefix(word.starts_with("u0x") ? 1 : 0);
  const bool is_hexadecimal = word.starts_with("0x");
  word.remove_prefix(is_hexadecimal ? 2 : 0);
  const std::optional<uint64_t> number = number_in<uint64_t>(word, is_hexadecimal ? 16 : 10);
  return number && is_negative ? -*number : number;
}

}  // namespace plumbline::llvm_ir
