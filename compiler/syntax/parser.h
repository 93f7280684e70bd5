#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/lexer.h"
#include "syntax/tree.h"

namespace plumbline::compiler {

/// Recursive descent with no backtracking. Each group of rules has a file of its own.
class Parser {
 public:
  explicit Parser(const SourceFile& file) : file_(file), tokens_(tokenize(file)) {}

  Tree whole_module() &&;
  Tree whole_expression() &&;

 private:
  using Rule = const Node* (Parser::*)();

  // parser.cpp
  const Token& peek(size_t ahead = 0) const;
  Position here() const { return peek().span.begin; }
  const Token& next();
  bool at(std::string_view reserved, size_t ahead = 0) const;
  bool at(TokenKind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at_any(std::initializer_list<std::string_view> reserved) const;
  bool at_word(std::string_view soft_keyword) const;
  template <typename Wanted>
  bool accept(Wanted wanted) {
    return at(wanted) && (next(), true);
  }
  void expect(std::string_view reserved);
  void expect(TokenKind kind, std::string_view phrase);
  std::string name();
  [[noreturn]] void refuse(const Span& span, std::string message) const;
  [[noreturn]] void expected(std::string_view phrase) const;
  /// A node from `begin` to the end of the last token taken.
  Node* make(NodeKind kind, Position begin, ast::Fields fields = {});
  const Node* block_of(Nodes statements);
  /// Items with commas between, and perhaps after, up to and with `closing`.
  Nodes items_until(std::string_view closing, Rule item);
  /// Runs a rule that can come back to itself.
  const Node* nested(Rule rule);

  // parse_expressions.cpp
  bool at_expression() const;
  const Node* tuple_of(Rule item);
  const Node* expressions() { return tuple_of(&Parser::starred_expression); }
  const Node* expressions_or_yield();
  const Node* starred();
  const Node* starred_expression();
  const Node* starred_named_expression();
  const Node* named_expression();
  const Node* expression();
  const Node* lambda();
  const Node* boolean_chain(std::string_view word, Rule operand);
  const Node* disjunction() { return boolean_chain("or", &Parser::conjunction); }
  const Node* conjunction() { return boolean_chain("and", &Parser::inversion); }
  const Node* inversion();
  std::string comparison_operator();
  const Node* comparison();
  const Node* binary(int least_precedence);
  const Node* factor();
  const Node* primary();
  const Node* argument();
  Nodes arguments();
  const Node* slice();
  const Node* parameter(Passing passing, bool may_be_annotated);
  Nodes parameters(std::string_view closing);
  const Node* target();
  const Node* targets();
  void require_assignable(const Node& node) const;

  // parse_atoms.cpp
  const Node* atom();
  const Node* constant(Position begin, LiteralValue value);
  const Node* number();
  bool at_comprehension() const { return at("for") || at("async"); }
  Nodes comprehensions();
  const Node* display(Position begin, const Node* first, std::string_view closing, NodeKind plain,
                      NodeKind comprehension);
  const Node* parenthesised();
  const Node* dictionary_item();
  const Node* braced();
  const Node* strings();
  void add_text(Nodes& parts, const Span& span, const std::optional<LiteralValue>& value);
  void add_format_parts(Nodes& parts, bool is_raw);
  void add_replacement_field(Nodes& parts, bool is_raw);

  // parse_simple_statements.cpp
  void add_simple_statements(Nodes& statements);
  bool at_statement_end() const { return at(TokenKind::kNewline) || at(";"); }
  const Node* simple_statement();
  const Node* assignment_or_expression();
  const Node* raise_statement();
  const Node* assert_statement();
  const Node* declaration(NodeKind kind);
  const Node* deletion();
  std::string dotted_name();
  const Node* alias();
  Nodes aliases();
  const Node* import_from();

  // parse_compound_statements.cpp
  void add_statement(Nodes& statements);
  const Node* block();
  const Node* optional_block(std::string_view keyword);
  const Node* definition();
  const Node* type_parameter();
  Nodes type_parameters();
  const Node* if_statement();
  const Node* while_statement();
  const Node* for_statement();
  bool at_parenthesised_with_items() const;
  const Node* with_item();
  const Node* with_statement();
  const Node* try_statement();

  // parse_patterns.cpp
  bool at_match_statement() const;
  const Node* match_statement();
  const Node* match_case();
  const Node* pattern();
  const Node* sequence_item_pattern();
  const Node* closed_pattern();
  const Node* pattern_value();
  const Node* class_argument_pattern();
  const Node* mapping_pattern();

  const SourceFile& file_;
  std::vector<Token> tokens_;
  size_t index_ = 0;
  Position last_end_;
  size_t nesting_ = 0;
  Tree tree_;
};

}  // namespace plumbline::compiler
