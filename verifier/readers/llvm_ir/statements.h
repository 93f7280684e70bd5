#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "readers/llvm_ir/scanner.h"

/// The little of LLVM's syntax that every version shares. As for llc, lines mean nothing.
namespace plumbline::llvm_ir {

using Tokens = std::span<const Token>;

/// Whether it starts something at the top of a module, given the token after it.
bool starts_entity(const Token& token, const Token& after);

/// A global, a declaration, a node, or the heading of a definition up to its `{`. Throws Error if
/// the text ends inside brackets, or a heading closes one too many.
void read_entity(Scanner& in, std::vector<Token>& entity);

/// In a body: an instruction, a label with its colon, or the `}` that ends it all.
void read_statement(Scanner& in, std::vector<Token>& statement);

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
