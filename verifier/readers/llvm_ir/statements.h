#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "readers/text/scanner.h"

/// The little of LLVM's syntax that every version shares: lines, brackets and commas.
namespace plumbline::llvm_ir {

using text::Token;
using Tokens = std::span<const Token>;

/// The tokens up to the end of a line outside brackets. A `define` has a name and ends with its
/// `{`, and a `}` that closes nothing stands alone. Throws Error if the text ends inside brackets,
/// or a `define` closes one too many.
void read_statement(text::Scanner& in, std::vector<Token>& statement);

/// The parts between the commas that no bracket encloses.
std::vector<Tokens> split_at_commas(Tokens tokens);

/// What the bracket at the start of `tokens` encloses.
Tokens enclosed(Tokens tokens);

/// From the first token outside brackets that `is_wanted` accepts; empty if there is none.
template <typename IsWanted>
Tokens find_outside_brackets(Tokens tokens, const IsWanted& is_wanted) {
  int open = 0;
  for (size_t at = 0; at < tokens.size(); open += tokens[at++].bracket_step()) {
    if (open == 0 && is_wanted(tokens[at])) return tokens.subspan(at);
  }
  return {};
}

/// What a name or a string means: without its sigil, quotes and escapes.
std::string unquoted(std::string_view word);

}  // namespace plumbline::llvm_ir
