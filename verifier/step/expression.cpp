#include "step/expression.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

bool is_of_name(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) ||
         byte == '_' || byte == '$' || static_cast<uint8_t>(byte) >= 0x80;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : rest_(text) {}

  Expression read_whole() {
    Expression whole = read();
    if (!trim(rest_).empty()) fail("\"{}\" is not understood", trim(rest_));
    return whole;
  }

 private:
  static Expression around(Expression::Kind kind, Expression part) {
    Expression whole{kind};
    whole.parts.push_back(std::move(part));
    return whole;
  }

  bool accept(std::string_view sign) {
    rest_ = trim(rest_);
    const bool is_there = rest_.starts_with(sign);
    if (is_there) rest_.remove_prefix(sign.size());
    return is_there;
  }

  void expect(std::string_view sign) {
    if (!accept(sign)) fail("a {} is missing", sign);
  }

  std::string_view peek_word() {
    rest_ = trim(rest_);
    return {rest_.begin(), std::ranges::find_if_not(rest_, is_of_name)};
  }

  std::string take_name() {
    const std::string_view word = peek_word();
    if (!is_identifier(word)) fail("a name is missing");
    rest_.remove_prefix(word.size());
    return std::string(word);
  }

  Expression read_index() {
    const bool is_negative = accept("-");
    const std::string_view word = peek_word();
    if (!is_negative && (word.empty() || !is_digit(word.front()))) return read();
    const std::optional<int64_t> number = number_in<int64_t>(word);
    if (!number) fail("an index is no whole number");
    rest_.remove_prefix(word.size());
    return {.kind = Expression::Kind::kNumber, .number = is_negative ? -*number : *number};
  }

  Expression read() {
    if (accept("*")) return around(Expression::Kind::kDereference, read());
    const bool is_enclosed = accept("(");
    Expression whole = is_enclosed ? read() : Expression{.name = take_name()};
    if (is_enclosed) expect(")");
    while (true) {
      if (accept(".") || accept("->")) {
        whole = around(Expression::Kind::kMember, std::move(whole));
        whole.name = take_name();
      } else if (accept("[")) {
        whole = around(Expression::Kind::kElement, std::move(whole));
        whole.parts.push_back(read_index());
        expect("]");
      } else {
        return whole;
      }
    }
  }

  std::string_view rest_;
};

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_of_name);
}

Expression parse_expression(std::string_view text) {
  if (text.size() > kExpressionLimit)
    fail("an expression is longer than the limit of {} bytes", kExpressionLimit);
  return ExpressionParser(text).read_whole();
}

}  // namespace plumbline::step
