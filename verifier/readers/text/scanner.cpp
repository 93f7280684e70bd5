#include "readers/text/scanner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::text {
namespace {

constexpr std::array<bool, 256> word_bytes(char own_sign) {
  std::array<bool, 256> table{};
  for (const char byte :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"))
    table.at(byte) = true;
  table.at(own_sign) = true;
  return table;
}

constexpr std::array<bool, 256> kPtxWordBytes = word_bytes('%');
constexpr std::array<bool, 256> kLlvmIrWordBytes = word_bytes('-');

bool is_sigil(char byte) {
  return byte == '%' || byte == '@' || byte == '!' || byte == '#';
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

Scanner::Scanner(std::string_view text, Dialect dialect, uint32_t first_line)
    : text_(text), dialect_(dialect), line_(first_line), next_(scan()) {}

Token Scanner::take() {
  return std::exchange(next_, scan());
}

bool Scanner::accept(std::string_view wanted) {
  const bool is_there = next_ == wanted;
  if (is_there) take();
  return is_there;
}

void Scanner::skip_text_until(std::string_view closer) {
  skip_comment(closer);
  next_ = scan();
}

void Scanner::skip_comment(std::string_view closer) {
  const size_t end = std::min(text_.find(closer, at_ + 1), text_.size());
  const std::string_view comment = text_.substr(at_, end - at_);
  if (closer != "\n") {
    line_ += static_cast<uint32_t>(std::ranges::count(comment, '\n'));
    at_ = std::min(end + closer.size(), text_.size());
    return;
  }
  if (comment.starts_with("// begin inline asm")) is_in_assembly_ = true;
  if (comment.starts_with("// end inline asm")) is_in_assembly_ = false;
  at_ = end;
}

void Scanner::skip_gaps() {
  const bool is_ptx = dialect_ == Dialect::kPtx;
  while (at_ < text_.size()) {
    const char byte = text_[at_];
    if (static_cast<unsigned char>(byte) <= ' ') {
      line_ += static_cast<uint32_t>(byte == '\n');
      ++at_;
    } else if (is_ptx ? byte == '/' && text_.substr(at_).starts_with("//") : byte == ';') {
      skip_comment("\n");
    } else if (byte == '/' && text_.substr(at_).starts_with("/*")) {
      skip_comment("*/");
    } else {
      return;
    }
  }
}

void Scanner::skip_string() {
  for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
    if (text_[at_] == '\n') break;
    if (text_[at_] == '\\' && dialect_ == Dialect::kPtx) ++at_;
  }
  if (at_ >= text_.size() || text_[at_] != '"') fail("line {}: a string has no end", line_);
  ++at_;
}

void Scanner::skip_word() {
  const bool is_ptx = dialect_ == Dialect::kPtx;
  const std::array<bool, 256>& is_in_word = is_ptx ? kPtxWordBytes : kLlvmIrWordBytes;
  size_t at = at_;
  while (true) {
    while (at < text_.size() && is_in_word[static_cast<uint8_t>(text_[at])]) ++at;
    if (!is_ptx || !text_.substr(at).starts_with("::")) break;
    at += 2;  // As in `st.shared::cta`.
  }
  at_ = at;
}

Token Scanner::scan() {
  skip_gaps();
  const size_t start = at_;
  if (at_ < text_.size()) {
    const bool has_sigil = dialect_ == Dialect::kLlvmIr && is_sigil(text_[at_]);
    at_ += static_cast<size_t>(has_sigil);
    if (at_ < text_.size() && text_[at_] == '"') {
      skip_string();
    } else {
      skip_word();
    }
    at_ = std::max(at_, start + 1);
  }
  return {text_.substr(start, at_ - start), line_, is_in_assembly_};
}

std::string_view first_word(std::string_view text, Dialect dialect) {
  try {
    return Scanner(text, dialect).peek().text;
  } catch (const Error&) {
    return "";
  }
}

std::string_view text_between(const Token& first, const Token& last) {
  return {first.text.begin(), last.text.end()};
}

std::optional<uint64_t> parse_number(std::string_view word) {
  const bool is_negative = word.starts_with('-');
  word.remove_prefix(is_negative ? 1 : 0);
  const bool is_hexadecimal = word.starts_with("0x");
  word.remove_prefix(is_hexadecimal ? 2 : 0);
  const std::optional<uint64_t> number = number_in<uint64_t>(word, is_hexadecimal ? 16 : 10);
  return number && is_negative ? -*number : number;
}

}  // namespace plumbline::text
