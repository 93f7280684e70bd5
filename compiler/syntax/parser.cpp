#include "syntax/parser.h"

#include <algorithm>

#include <fmt/core.h>

#include "support/text.h"
#include "syntax/diagnostic.h"
#include "syntax/parse.h"

namespace plumbline::compiler {
namespace {

constexpr uint32_t kHeightLimit = 2000;
constexpr size_t kNestingLimit = 1000;

std::string describe(const Token& token) {
  switch (token.kind) {
    case TokenKind::kNewline:
      return "the end of the line";
    case TokenKind::kIndent:
      return "an indented line";
    case TokenKind::kDedent:
      return "the end of the block";
    case TokenKind::kEnd:
      return "the end of the file";
    default:
      return fmt::format("'{}'", abbreviate(token.text, 40));
  }
}

}  // namespace

Tree parse_module(const SourceFile& file) {
  return Parser(file).whole_module();
}

Tree parse_expression(const SourceFile& file) {
  return Parser(file).whole_expression();
}

Tree Parser::whole_module() && {
  Nodes statements;
  while (!at(TokenKind::kEnd)) add_statement(statements);
  tree_.root = block_of(std::move(statements));
  return std::move(tree_);
}

Tree Parser::whole_expression() && {
  tree_.root = expression();
  expect(TokenKind::kNewline, "the end of the expression");
  expect(TokenKind::kEnd, "the end of the expression");
  return std::move(tree_);
}

const Token& Parser::peek(size_t ahead) const {
  return tokens_[std::min(index_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::next() {
  const Token& token = peek();
  ++index_;
  if (token.kind < TokenKind::kNewline) last_end_ = token.span.end;
  return token;
}

bool Parser::at(std::string_view reserved, size_t ahead) const {
  return at(TokenKind::kReserved, ahead) && peek(ahead).text == reserved;
}

bool Parser::at_any(std::initializer_list<std::string_view> reserved) const {
  return at(TokenKind::kReserved) && contains(reserved, peek().text);
}

bool Parser::at_word(std::string_view soft_keyword) const {
  return at(TokenKind::kName) && peek().text == soft_keyword;
}

void Parser::expect(std::string_view reserved) {
  if (!accept(reserved)) expected(fmt::format("'{}'", reserved));
}

void Parser::expect(TokenKind kind, std::string_view phrase) {
  if (!accept(kind)) expected(phrase);
}

std::string Parser::name() {
  if (!at(TokenKind::kName)) expected("a name");
  return std::string(next().text);
}

void Parser::refuse(const Span& span, std::string message) const {
  throw Diagnostic({&file_, span, std::move(message)});
}

void Parser::expected(std::string_view phrase) const {
  const bool is_past_the_code = at(TokenKind::kEnd) || at(TokenKind::kDedent);
  refuse(is_past_the_code ? Span{last_end_, last_end_} : peek().span,
         fmt::format("invalid syntax: expected {}, found {}", phrase, describe(peek())));
}

Node* Parser::make(NodeKind kind, Position begin, ast::Fields fields) {
  Node& node = tree_.nodes.emplace_back();
  node.kind = kind;
  node.span = {begin, last_end_};
  node.fields = std::move(fields);
  node.children = nodes_among(node.fields);
  for (const Node* child : node.children) node.height = std::max(node.height, child->height + 1);
  if (node.height > kHeightLimit) refuse(node.span, "the code is nested too deeply");
  return &node;
}

const Node* Parser::block_of(Nodes statements) {
  const Position begin = statements.empty() ? last_end_ : statements.front()->span.begin;
  return make(NodeKind::kBlock, begin, ast::Block{std::move(statements)});
}

Nodes Parser::items_until(std::string_view closing, Rule item) {
  Nodes items;
  while (!at(closing)) {
    items.push_back((this->*item)());
    if (!accept(",")) break;
  }
  expect(closing);
  return items;
}

const Node* Parser::nested(Rule rule) {
  if (++nesting_ > kNestingLimit) refuse(peek().span, "the code is nested too deeply");
  const Node* node = (this->*rule)();
  --nesting_;
  return node;
}

}  // namespace plumbline::compiler
