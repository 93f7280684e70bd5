#include "support/text.h"

#include <array>
#include <cctype>
#include <cstdint>

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

#include "support/error.h"

namespace plumbline {
namespace {

bool steers_a_terminal(uint32_t character) {
  return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069) || character == 0xfffe || character == 0xffff;
}

/// GitHub's runner obeys a line that has only white space, of any script, before `::`.
std::string as_start_of_line(std::string text) {
  const auto first =
      std::ranges::find_if(text, [](char byte) { return byte > ' ' && byte < 0x7f; });
  if (std::string_view(first, text.end()).starts_with("::"))
    text.replace(first, first + 1, "\\x3a");
  return text;
}

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end =
        std::ranges::find_if(text, [](char byte) { return byte == '\r' || byte == '\n'; }) -
        text.begin();
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::optional<size_t> start_of_items(std::string_view text) {
  const auto is_of_name = [](unsigned char one) {
    return std::isalnum(one) != 0 || one == '_' || one == '.' || one == '$' || one >= 0x80;
  };
  const size_t open = std::ranges::find_if_not(text, is_of_name) - text.begin();
  if (!text.substr(open).starts_with('(') || !text.ends_with(')')) return std::nullopt;
  // A call with a later bracket, such as `f(1).g(2)`, is an expression.
  int depth = 0;
  for (const char one : text.substr(open, text.size() - open - 1)) {
    depth += static_cast<int>(one == '(') - static_cast<int>(one == ')');
    if (depth == 0) return std::nullopt;
  }
  return open;
}

std::vector<std::string_view> split_items(std::string_view text) {
  constexpr int kNestingLimit = 32;
  std::vector<std::string_view> items;
  size_t begin = 0;
  int depth = 0;
  char quote = '\0';
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (quote != '\0') {
      if (next == '\\') ++at;
      if (next == quote) quote = '\0';
    } else if (next == '"' || next == '\'') {
      quote = next;
    } else if (next == '(' || next == '[') {
      if (++depth > kNestingLimit) fail("brackets are nested more than {} deep", kNestingLimit);
    } else if (next == ')' || next == ']') {
      --depth;
    } else if (next == ',' && depth == 0) {
      items.push_back(trim(text.substr(begin, at - begin)));
      begin = at + 1;
    }
  }
  if (const std::string_view last = trim(text.substr(begin)); !last.empty()) items.push_back(last);
  return items;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string replace_all(std::string_view text, std::string_view old, std::string_view fresh) {
  std::string replaced;
  for (size_t at = 0; (at = text.find(old)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(fresh);
    text.remove_prefix(at + old.size());
  }
  return replaced.append(text);
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<uint8_t>(byte) < 0x80; });
}

bool is_utf8(std::string_view text) {
  const auto* next = reinterpret_cast<const llvm::UTF8*>(text.data());
  return llvm::isLegalUTF8String(&next, next + text.size()) != 0;
}

std::string utf8_of(uint32_t code_point) {
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  return llvm::ConvertCodePointToUTF8(code_point, end) ? std::string(bytes.data(), end) : "\ufffd";
}

std::string without_log_commands(std::string_view text, std::string_view bracket) {
  std::string safe;
  size_t copied = 0;
  for (size_t at = 0; (at = text.find("##", at)) != std::string_view::npos; ++at) {
    for (const llvm::StringRef command : {"##[", "##vso[", "##teamcity["}) {
      if (!llvm::StringRef(text.substr(at)).starts_with_insensitive(command)) continue;
      safe.append(text.substr(copied, at + command.size() - 1 - copied)).append(bracket);
      copied = at + command.size();
    }
  }
  return safe.append(text.substr(copied));
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto* const begin = reinterpret_cast<const llvm::UTF8*>(text.data());
    const llvm::UTF8* next = begin;
    llvm::UTF32 character = 0;
    const bool valid = llvm::convertUTF8Sequence(&next, begin + text.size(), &character,
                                                 llvm::strictConversion) == llvm::conversionOK;
    if (valid && !steers_a_terminal(character)) {
      shown.append(text.substr(0, next - begin));
      text.remove_prefix(next - begin);
    } else {
      shown += fmt::format("\\x{:02x}", *begin);
      text.remove_prefix(1);
    }
  }
  return as_start_of_line(without_log_commands(shown, "\\x5b"));
}

std::string abbreviate(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (static_cast<uint8_t>(text[limit]) & 0xc0) == 0x80) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

std::string wrap(std::string_view text, std::string_view indent, size_t width) {
  std::string wrapped(indent);
  size_t line_start = 0;
  for (const std::string_view word : split(text, ' ')) {
    const size_t column = wrapped.size() - line_start;
    if (column > indent.size() && column + 1 + word.size() > width) {
      wrapped += '\n';
      line_start = wrapped.size();
      wrapped += indent;
    } else if (column > indent.size()) {
      wrapped += ' ';
    }
    wrapped += word;
  }
  return join(split(wrapped, '\n'), "",
              [](std::string_view line) { return as_start_of_line(std::string(line)) + '\n'; });
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace plumbline
