#include <utility>

#include "syntax/parser.h"

namespace plumbline::compiler {

using enum NodeKind;

void Parser::add_simple_statements(Children& statements) {
  statements.push_back(simple_statement());
  while (accept(";") && !at(TokenKind::kNewline)) statements.push_back(simple_statement());
  expect(TokenKind::kNewline, "the end of the line");
}

const Node* Parser::simple_statement() {
  const Position begin = here();
  if (accept("pass")) return make(kPass, begin);
  if (accept("break")) return make(kBreak, begin);
  if (accept("continue")) return make(kContinue, begin);
  if (accept("return")) return make(kReturn, begin, {at_statement_end() ? nullptr : expressions()});
  if (accept("import")) return make(kImport, begin, aliases());
  if (at("from")) return import_from();
  if (at("raise")) return two_expressions(kRaise, "from");
  if (at("assert")) return two_expressions(kAssert, ",");
  if (at("global")) return declaration(kGlobal);
  if (at("nonlocal")) return declaration(kNonlocal);
  if (at("del")) return deletion();
  if (!at_word("type") || !at(TokenKind::kName, 1)) return assignment_or_expression();
  next();
  const Node* defined = atom();
  const Node* variables = type_parameters();
  expect("=");
  return make(kTypeAlias, begin, {defined, variables, expression()});
}

const Node* Parser::assignment_or_expression() {
  const Position begin = here();
  const Node* value = expressions_or_yield();
  const bool is_augmented =
      at_any({"+=", "-=", "*=", "/=", "//=", "%=", "**=", "@=", "&=", "|=", "^=", "<<=", ">>="});
  if (is_augmented || at(":")) {
    require_assignable(*value);
    if (value->kind == kTuple || value->kind == kList || value->kind == kStarred) {
      refuse(value->span, "this assignment takes a single target");
    }
    std::string spelling(next().text);
    spelling.pop_back();
    if (is_augmented) return make(kAugAssign, begin, {value, expressions_or_yield()}, spelling);
    return make(kAnnAssign, begin,
                {value, expression(), accept("=") ? expressions_or_yield() : nullptr});
  }
  Children assigned;
  while (accept("=")) {
    require_assignable(*value);
    assigned.push_back(std::exchange(value, expressions_or_yield()));
  }
  if (assigned.empty()) return make(kExpr, begin, {value});
  return make(kAssign, begin, {sequence(std::move(assigned)), value});
}

const Node* Parser::two_expressions(NodeKind kind, std::string_view separator) {
  const Position begin = next().span.begin;
  const Node* first = kind == kRaise && at_statement_end() ? nullptr : expression();
  return make(kind, begin, {first, accept(separator) ? expression() : nullptr});
}

const Node* Parser::declaration(NodeKind kind) {
  const Position begin = next().span.begin;
  std::string names = name();
  while (accept(",")) names += "," + name();
  return make(kind, begin, {}, names);
}

const Node* Parser::deletion() {
  const Position begin = next().span.begin;
  Children deleted = {target()};
  while (accept(",") && !at_statement_end()) deleted.push_back(target());
  return make(kDelete, begin, std::move(deleted));
}

std::string Parser::dotted_name() {
  std::string dotted = name();
  while (accept(".")) dotted += "." + name();
  return dotted;
}

const Node* Parser::alias() {
  const Position begin = here();
  std::string text = dotted_name();
  if (accept("as")) text += " as " + name();
  return make(kAlias, begin, {}, text);
}

Parser::Children Parser::aliases() {
  Children all = {alias()};
  while (accept(",")) all.push_back(alias());
  return all;
}

const Node* Parser::import_from() {
  const Position begin = next().span.begin;
  std::string source;
  while (at_any({".", "..."})) source += next().text;
  if (source.empty() || !at("import")) source += dotted_name();
  expect("import");
  if (const Position star = here(); accept("*")) {
    return make(kImportFrom, begin, {make(kAlias, star, {}, "*")}, source);
  }
  if (at("(") && at(")", 1)) expected("a name");
  return make(kImportFrom, begin, accept("(") ? items_until(")", &Parser::alias) : aliases(),
              source);
}

}  // namespace plumbline::compiler
