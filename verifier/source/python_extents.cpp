#include <algorithm>
#include <optional>
#include <span>

#include "source/extents.h"
#include "source/tokens.h"

namespace plumbline {
namespace {

using Statement = std::span<const Token>;

/// A newline inside brackets does not end a logical line.
std::vector<Statement> logical_lines(const std::vector<Token>& tokens) {
  std::vector<Statement> lines;
  size_t start = 0;
  int open = 0;
  for (size_t at = 0; at <= tokens.size(); ++at) {
    if (at < tokens.size()) open = std::max(0, open + tokens[at].bracket_step());
    if (at < tokens.size() && (tokens[at].text != "\n" || open > 0)) continue;
    if (at > start) lines.push_back(Statement(tokens).subspan(start, at - start));
    start = at + 1;
  }
  return lines;
}

/// Python refuses a file whose blocks depend on the width of a tab, so one column will do.
size_t indent_of(const Token& first, std::string_view code) {
  return first.offset - (code.find_last_of("\n\f", first.offset) + 1);
}

/// `rest` starts at the keyword. The body ends at a comma, or with the bracket around it.
FunctionExtent lambda_extent(Statement rest) {
  FunctionExtent extent{"<lambda>",          rest.front().offset, rest.front().offset,
                        rest.front().offset, rest.front().offset, rest.front().offset};
  bool in_body = false;
  int open = 0;
  for (const Token& token : rest) {
    open += token.bracket_step();
    if (open < 0 || (open == 0 && in_body && (token.text == "," || token.text == "for"))) break;
    in_body = in_body || (open == 0 && token.text == ":");
    if (token.text != "\n") extent.last = token.offset;
  }
  return extent;
}

}  // namespace

std::vector<FunctionExtent> python_extents(std::string_view code) {
  struct OpenFunction {
    size_t index;
    size_t indent;
  };
  const std::vector<Token> tokens = tokens_of(code, true);
  std::vector<FunctionExtent> extents;
  std::vector<OpenFunction> open;
  std::optional<size_t> first_decorator;
  for (const Statement line : logical_lines(tokens)) {
    const size_t indent = indent_of(line.front(), code);
    while (!open.empty() && indent <= open.back().indent) open.pop_back();
    if (!open.empty() && extents[open.back().index].body == 0)
      extents[open.back().index].body = line.front().offset;
    const size_t first = first_decorator.value_or(line.front().offset);
    first_decorator = line.front().text == "@" ? std::optional(first) : std::nullopt;
    const Statement heading = line.subspan(line.front().text == "async" ? 1 : 0);
    if (heading.size() > 1 && heading.front().text == "def") {
      open.push_back({extents.size(), indent});
      const size_t keyword = heading.front().offset;
      // A body on the line of the heading starts there, as far as lines tell.
      extents.push_back({.name = std::string(heading[1].text),
                         .first = first,
                         .mark = keyword,
                         .keyword = keyword,
                         .body = heading.back().text == ":" ? 0 : keyword});
    }
    for (const OpenFunction& function : open) extents[function.index].last = line.back().offset;
    for (size_t at = 0; at < line.size(); ++at) {
      if (line[at].text == "lambda") extents.push_back(lambda_extent(line.subspan(at)));
    }
  }
  return extents;
}

}  // namespace plumbline
