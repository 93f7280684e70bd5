#include "syntax/literals.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

#include "support/text.h"
#include "syntax/lexer.h"

namespace plumbline::compiler {
namespace {

std::optional<LiteralValue> integer_value(std::string_view digits, int radix) {
  if (digits.empty()) return std::nullopt;
  Integer value = 0;
  bool fits = true;
  for (const char& character : digits) {
    int digit = 0;
    if (std::from_chars(&character, &character + 1, digit, radix).ec != std::errc{}) {
      return std::nullopt;
    }
    fits = fits && !__builtin_mul_overflow(value, radix, &value) &&
           !__builtin_add_overflow(value, digit, &value);
  }
  if (!fits) return UnsupportedLiteral{"an integer of more than 127 bits"};
  return value;
}

/// Moves the escape after a backslash from `text` to `decoded`. False if it is malformed.
bool decode_escape(std::string_view& text, std::string& decoded) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  constexpr std::string_view kHexadecimal = "xuU";
  const char letter = text.empty() ? '\0' : text.front();
  uint32_t code = 0;
  size_t length = 1;
  if (contains(kLetters, letter)) {
    decoded += kMeanings[kLetters.find(letter)];
  } else if (contains(kHexadecimal, letter)) {
    length += size_t{2} << kHexadecimal.find(letter);
    if (text.size() < length) return false;
    const char* const end = text.data() + length;
    if (std::from_chars(text.data() + 1, end, code, 16).ptr != end || code > 0x10ffff) return false;
    decoded += utf8_of(code);
  } else if (letter >= '0' && letter <= '7') {
    const std::string_view digits = text.substr(0, 3);
    length = std::from_chars(digits.begin(), digits.end(), code, 8).ptr - digits.begin();
    decoded += utf8_of(code);
  } else if (letter != '\n') {
    decoded += '\\';
    length = 0;
  }
  text.remove_prefix(length);
  return true;
}

std::optional<LiteralValue> decode(std::string_view text, bool is_raw, bool doubles_braces) {
  std::string decoded;
  while (!text.empty()) {
    if (!is_raw && text.starts_with("\\N{")) return UnsupportedLiteral{"a \\N{...} escape"};
    const char next = text.front();
    text.remove_prefix(doubles_braces && (text.starts_with("{{") || text.starts_with("}}")) ? 2
                                                                                            : 1);
    if (is_raw || next != '\\') {
      decoded += next;
    } else if (!decode_escape(text, decoded)) {
      return std::nullopt;
    }
  }
  return decoded;
}

}  // namespace

std::optional<LiteralValue> number_value(std::string_view token) {
  std::string digits(token);
  std::erase(digits, '_');
  for (const auto& [letters, radix] : {std::pair("xX", 16), {"oO", 8}, {"bB", 2}}) {
    if (digits.find_first_of(letters) == 1) return integer_value(digits.substr(2), radix);
  }
  if (digits.ends_with('j') || digits.ends_with('J')) return UnsupportedLiteral{"a complex number"};
  if (digits.find_first_of(".eE") != std::string::npos) return std::strtod(digits.c_str(), nullptr);
  if (digits.starts_with('0') && digits.find_first_not_of('0') != std::string::npos) {
    return std::nullopt;
  }
  return integer_value(digits, 10);
}

std::optional<LiteralValue> string_value(std::string_view token) {
  if (has_prefix(token, 'b')) return UnsupportedLiteral{"a bytes literal"};
  const std::string_view quoted = token.substr(token.find_first_of("'\""));
  const size_t quote = quoted.starts_with("'''") || quoted.starts_with(R"(""")") ? 3 : 1;
  return decode(quoted.substr(quote, quoted.size() - 2 * quote), has_prefix(token, 'r'), false);
}

std::optional<LiteralValue> format_text_value(std::string_view text, bool is_raw) {
  return decode(text, is_raw, true);
}

}  // namespace plumbline::compiler
