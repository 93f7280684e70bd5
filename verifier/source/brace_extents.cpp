#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "source/extents.h"
#include "source/tokens.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// The tokens between a `{` and the statement or brace before it.
using Heading = std::span<const Token>;

/// Words that take parentheses in a heading, and name no function.
constexpr auto kCppAttributes = std::to_array<std::string_view>(
    {"__launch_bounds__", "__cluster_dims__", "__maxnreg__", "__attribute__", "__declspec",
     "__align__", "alignas", "decltype", "requires", "noexcept"});
constexpr auto kCppStatements = std::to_array<std::string_view>(
    {"if", "else", "for", "while", "switch", "catch", "return", "case"});

/// `rest` starts at the keyword.
std::string operator_name(Heading rest) {
  std::string name;
  for (size_t at = 0; at < rest.size() && (at < 2 || rest[at].text != "("); ++at)
    name += rest[at].text;
  return name;
}

/// Empty if the heading is not a function's.
std::string cpp_function_name(Heading heading) {
  // A call with a lambda among its arguments is still open at the brace.
  int open = 0;
  for (const Token& token : heading) open += token.bracket_step();
  if (open != 0) return "";
  int angles = 0;
  for (size_t at = 0; at < heading.size(); open += heading[at++].bracket_step()) {
    const std::string_view text = heading[at].text;
    if (open != 0) continue;
    if (text == "operator") return operator_name(heading.subspan(at));
    if (text == "<") ++angles;
    if (text == ">" && angles > 0) --angles;
    if (angles != 0) continue;
    if (text == "=" || contains(kCppStatements, text)) return "";
    if (text == "(" && at > 0 && heading[at - 1].is_word() &&
        !contains(kCppAttributes, heading[at - 1].text)) {
      return std::string(heading[at - 1].text);
    }
  }
  return "";
}

std::string rust_function_name(Heading heading) {
  for (size_t at = 0; at + 1 < heading.size(); ++at) {
    if (heading[at].text == "fn" && heading[at + 1].is_word()) {
      return std::string(heading[at + 1].text);
    }
  }
  return "";
}

/// Braces in a parameter list or in angle brackets open no body: `T t = {}`, `Tile<f32, {[4]}>`.
bool is_inside_heading(Heading before) {
  const auto opens_bracket = [](const Token& token) { return token.bracket_step() > 0; };
  if (before.empty() || std::ranges::none_of(before, opens_bracket)) return false;
  const std::string_view previous = before.back().text;
  if (previous != ",") return previous == "<" || previous == "=";
  // Rust's `where` clause may end with a comma.
  const auto count = [&](std::string_view sign) {
    return std::ranges::count(std::ranges::find(before, "where", &Token::text), before.end(), sign,
                              &Token::text);
  };
  return count("where") == 0 || count("<") > count(">");
}

/// Past Rust's `#[...]`. The mask of C++ has no `#`.
size_t keyword_of(Heading heading, const Token& first) {
  size_t at = 0;
  while (at < heading.size() && heading[at].text == "#") {
    int open = 0;
    for (++at; at < heading.size(); ++at) {
      open += heading[at].bracket_step();
      if (open == 0) break;
    }
    ++at;
  }
  return at < heading.size() ? heading[at].offset : first.offset;
}

/// The offset of the next bracket or semicolon, or the size.
size_t next_delimiter(std::string_view code, size_t at) {
  static constexpr auto kIsDelimiter = [] {
    std::array<bool, 256> table{};
    for (const char byte : std::string_view("{}()[];")) table[byte] = true;
    return table;
  }();
  while (at < code.size() && !kIsDelimiter[static_cast<uint8_t>(code[at])]) ++at;
  return at;
}

/// Only headings are cut into tokens, as most of a file is statements.
std::vector<FunctionExtent> brace_extents(std::string_view code, std::string (*name_of)(Heading)) {
  struct OpenBrace {
    /// Empty if the braces are no function's body.
    FunctionExtent function;
    /// Where the heading goes on from, if the braces are part of it.
    std::optional<size_t> heading_start;
    int brackets_outside;
  };
  std::vector<Token> tokens;
  std::vector<FunctionExtent> extents;
  std::vector<OpenBrace> open;
  // The heading in hand has the tokens from `start` on, and then the text from `uncut` on.
  size_t start = 0;
  size_t uncut = 0;
  int brackets = 0;
  const auto end_heading = [&](size_t at) {
    start = tokens.size();
    uncut = at + 1;
  };
  for (size_t at = 0; (at = next_delimiter(code, at)) < code.size(); ++at) {
    if (code[at] == '{') {
      add_tokens(code.substr(0, at + 1), uncut, false, tokens);
      const Heading heading = Heading(tokens).subspan(start, tokens.size() - 1 - start);
      const size_t body = code.find_first_not_of(" \t\f\n\\", at + 1);
      open.push_back(is_inside_heading(heading)
                         ? OpenBrace{{}, start, brackets}
                         : OpenBrace{{.name = name_of(heading),
                                      .first = tokens[start].offset,
                                      .mark = at,
                                      .keyword = keyword_of(heading, tokens[start]),
                                      .body = body != std::string_view::npos ? body : at},
                                     {},
                                     brackets});
      brackets = 0;
      end_heading(at);
    } else if (code[at] == '}' && !open.empty()) {
      OpenBrace& closed = open.back();
      closed.function.last = at;
      if (!closed.function.name.empty()) extents.push_back(std::move(closed.function));
      brackets = closed.brackets_outside;
      if (closed.heading_start) add_tokens(code.substr(0, at + 1), uncut, false, tokens);
      end_heading(at);
      start = closed.heading_start.value_or(start);
      open.pop_back();
    } else if (code[at] == ';' && brackets <= 0) {
      end_heading(at);
    } else {
      brackets += Token{code.substr(at, 1)}.bracket_step();
    }
  }
  return extents;
}

}  // namespace

std::vector<FunctionExtent> cpp_extents(std::string_view code) {
  return brace_extents(code, cpp_function_name);
}

std::vector<FunctionExtent> rust_extents(std::string_view code) {
  return brace_extents(code, rust_function_name);
}

}  // namespace plumbline
