#pragma once

#include <cstdint>
#include <string_view>

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace plumbline::ptx {

/// Tokens, with the small steps that all parts of the parser take. Errors name the line.
class Cursor : public Lexer {
 public:
  using Lexer::Lexer;

  /// The next token, which must be there. `inside` is for the error: "a function".
  Token require(std::string_view inside);
  void expect(std::string_view wanted, std::string_view inside);
  uint32_t number();
  /// Without its quotes.
  std::string_view string();
  /// A word with the dotted words that touch it, such as `.nv.info`.
  std::string_view compound_word(std::string_view inside);
  /// From an opening bracket to its closer.
  void skip_brackets(std::string_view inside);
};

/// One name, with the state space and the type before it.
Declaration read_declaration(Cursor& in);
/// Reads the declarations of a statement, which share what stands before the first.
void read_declarations(Cursor& in, Declaration shared, std::vector<Declaration>& declarations);

/// Each of these starts after its directive.
File read_file_directive(Cursor& in);
Loc read_loc(Cursor& in, Module& module);
Position read_position(Cursor& in);
/// The end of a message about a fault in or before this section. Empty if nothing is known of it.
std::string_view remedy_for(std::string_view section);
void read_section(Cursor& in, Module& module);
void read_source_section(Cursor& in, Module& module);

}  // namespace plumbline::ptx
