#include <utility>

#include "syntax/parser.h"

namespace plumbline::compiler {

using enum NodeKind;

void Parser::add_statement(Nodes& statements) {
  const size_t keyword = at("async") ? 1 : 0;
  Rule rule = nullptr;
  if (at("def", keyword) || at_any({"class", "@"})) rule = &Parser::definition;
  if (at("for", keyword)) rule = &Parser::for_statement;
  if (at("with", keyword)) rule = &Parser::with_statement;
  if (at("if")) rule = &Parser::if_statement;
  if (at("while")) rule = &Parser::while_statement;
  if (at("try")) rule = &Parser::try_statement;
  if (at_match_statement()) rule = &Parser::match_statement;
  if (rule == nullptr) return add_simple_statements(statements);
  statements.push_back((this->*rule)());
}

/// With the colon before it.
const Node* Parser::block() {
  expect(":");
  Nodes statements;
  if (accept(TokenKind::kNewline)) {
    expect(TokenKind::kIndent, "an indented block");
    while (!accept(TokenKind::kDedent)) add_statement(statements);
  } else {
    add_simple_statements(statements);
  }
  return block_of(std::move(statements));
}

const Node* Parser::optional_block(std::string_view keyword) {
  return accept(keyword) ? block() : block_of({});
}

const Node* Parser::definition() {
  Nodes decorators;
  while (accept("@")) {
    decorators.push_back(named_expression());
    expect(TokenKind::kNewline, "the end of the line");
  }
  const Position begin = here();
  if (accept("class")) {
    const std::string defined = name();
    const Nodes variables = type_parameters();
    const Nodes bases = at("(") ? arguments() : Nodes{};
    return make(kClassDef, begin, ast::Class{defined, bases, block(), decorators, variables});
  }
  const NodeKind kind = accept("async") ? kAsyncFunctionDef : kFunctionDef;
  expect("def");
  const std::string defined = name();
  const Nodes variables = type_parameters();
  expect("(");
  const Nodes signature = parameters(")");
  const Node* returns = accept("->") ? expression() : nullptr;
  return make(kind, begin,
              ast::Function{defined, signature, block(), decorators, returns, variables});
}

const Node* Parser::type_parameter() {
  const Position begin = here();
  if (accept("*")) return make(kTypeVarTuple, begin, ast::TypeParameter{name()});
  if (accept("**")) return make(kParamSpec, begin, ast::TypeParameter{name()});
  return make(kTypeVar, begin, ast::TypeParameter{name(), accept(":") ? expression() : nullptr});
}

Nodes Parser::type_parameters() {
  return accept("[") ? items_until("]", &Parser::type_parameter) : Nodes{};
}

const Node* Parser::if_statement() {
  const Position begin = next().span.begin;
  return make(kIf, begin,
              ast::Conditional{
                  named_expression(), block(),
                  at("elif") ? block_of({nested(&Parser::if_statement)}) : optional_block("else")});
}

const Node* Parser::while_statement() {
  const Position begin = next().span.begin;
  return make(kWhile, begin, ast::Conditional{named_expression(), block(), optional_block("else")});
}

const Node* Parser::for_statement() {
  const Position begin = here();
  const NodeKind kind = accept("async") ? kAsyncFor : kFor;
  next();
  const Node* variables = targets();
  expect("in");
  return make(kind, begin, ast::For{variables, expressions(), block(), optional_block("else")});
}

/// `with (a as b, c):` has two items, and `with (a, b) as c:` one.
bool Parser::at_parenthesised_with_items() const {
  if (!at("(") || at(")", 1)) return false;
  size_t ahead = 1;
  for (int depth = 1; depth > 0; ++ahead) {
    if (at("(", ahead) || at("[", ahead) || at("{", ahead)) ++depth;
    if (at(")", ahead) || at("]", ahead) || at("}", ahead)) --depth;
    const bool begins_item = ahead == 1 || at(",", ahead - 1);
    if (depth == 1 && (at("for", ahead) || at("yield", ahead) || at(":=", ahead) ||
                       (begins_item && at("*", ahead)))) {
      return false;
    }
  }
  return at(":", ahead);
}

const Node* Parser::with_item() {
  const Position begin = here();
  return make(kWithItem, begin, ast::WithItem{expression(), accept("as") ? target() : nullptr});
}

const Node* Parser::with_statement() {
  const Position begin = here();
  const NodeKind kind = accept("async") ? kAsyncWith : kWith;
  next();
  Nodes items;
  if (at_parenthesised_with_items()) {
    next();
    items = items_until(")", &Parser::with_item);
  } else {
    items = {with_item()};
    while (accept(",")) items.push_back(with_item());
  }
  return make(kind, begin, ast::With{std::move(items), block()});
}

const Node* Parser::try_statement() {
  const Position begin = next().span.begin;
  const Node* body = block();
  if (!at_any({"except", "finally"})) expected("'except' or 'finally'");
  const NodeKind kind = at("except") && at("*", 1) ? kTryStar : kTry;
  Nodes handlers;
  while (at("except")) {
    const Position handler = next().span.begin;
    if (kind == kTryStar) expect("*");
    const Node* type = at(":") ? nullptr : expression();
    const std::string variable = accept("as") ? name() : "";
    handlers.push_back(make(kExceptHandler, handler, ast::Handler{type, variable, block()}));
  }
  return make(
      kind, begin,
      ast::Try{body, std::move(handlers), optional_block("else"), optional_block("finally")});
}

}  // namespace plumbline::compiler
