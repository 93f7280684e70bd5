#include "ptx/cursor.h"

#include "support/error.h"
#include "support/text.h"

namespace plumbline::ptx {

Token Cursor::require(std::string_view inside) {
  if (peek().is_end()) fail("truncated: {} has no end", inside);
  return take();
}

void Cursor::expect(std::string_view wanted, std::string_view inside) {
  if (accept(wanted)) return;
  fail(R"(line {}: expected "{}" in {}, not "{}")", peek().line, wanted, inside,
       abbreviate(peek().text, 40));
}

uint32_t Cursor::number() {
  const Token token = take();
  const std::optional<uint64_t> value = parse_integer(token.text);
  if (!value || *value > UINT32_MAX) {
    fail(R"(line {}: expected a number of 32 bits, not "{}")", token.line,
         abbreviate(token.text, 40));
  }
  return static_cast<uint32_t>(*value);
}

std::string_view Cursor::string() {
  const Token token = take();
  if (!token.is_string()) fail("line {}: expected a file name in quotes", token.line);
  return token.text.substr(1, token.text.size() - 2);
}

std::string_view Cursor::compound_word(std::string_view inside) {
  std::string_view word = require(inside).text;
  while (peek().is_dotted() && peek().text.begin() == word.end())
    word = {word.begin(), take().text.end()};
  return word;
}

void Cursor::skip_brackets(std::string_view inside) {
  for (int open = require(inside).bracket_step(); open > 0;) open += require(inside).bracket_step();
}

}  // namespace plumbline::ptx
