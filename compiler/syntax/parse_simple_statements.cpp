#include <utility>

#include "syntax/parser.h"

namespace plumbline::compiler {

using enum NodeKind;

void Parser::add_simple_statements(Nodes& statements) {
  statements.push_back(simple_statement());
  while (accept(";") && !at(TokenKind::kNewline)) statements.push_back(simple_statement());
  expect(TokenKind::kNewline, "the end of the line");
}

const Node* Parser::simple_statement() {
  const Position begin = here();
  if (accept("pass")) return make(kPass, begin);
  if (accept("break")) return make(kBreak, begin);
  if (accept("continue")) return make(kContinue, begin);
  if (accept("return"))
    return make(kReturn, begin, ast::Wrapper{at_statement_end() ? nullptr : expressions()});
  if (accept("import")) return make(kImport, begin, ast::Import{"", aliases()});
  if (at("from")) return import_from();
  if (at("raise")) return raise_statement();
  if (at("assert")) return assert_statement();
  if (at("global")) return declaration(kGlobal);
  if (at("nonlocal")) return declaration(kNonlocal);
  if (at("del")) return deletion();
  if (!at_word("type") || !at(TokenKind::kName, 1)) return assignment_or_expression();
  next();
  const Node* defined = atom();
  const Nodes variables = type_parameters();
  expect("=");
  return make(kTypeAlias, begin, ast::TypeAlias{defined, variables, expression()});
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
    if (is_augmented)
      return make(kAugAssign, begin, ast::AugAssign{value, spelling, expressions_or_yield()});
    return make(
        kAnnAssign, begin,
        ast::AnnAssign{value, expression(), accept("=") ? expressions_or_yield() : nullptr});
  }
  Nodes assigned;
  while (accept("=")) {
    require_assignable(*value);
    assigned.push_back(std::exchange(value, expressions_or_yield()));
  }
  if (assigned.empty()) return make(kExpr, begin, ast::Wrapper{value});
  return make(kAssign, begin, ast::Assign{std::move(assigned), value});
}

const Node* Parser::raise_statement() {
  const Position begin = next().span.begin;
  return make(kRaise, begin,
              ast::Raise{at_statement_end() ? nullptr : expression(),
                         accept("from") ? expression() : nullptr});
}

const Node* Parser::assert_statement() {
  const Position begin = next().span.begin;
  return make(kAssert, begin, ast::Assert{expression(), accept(",") ? expression() : nullptr});
}

const Node* Parser::declaration(NodeKind kind) {
  const Position begin = next().span.begin;
  std::vector<std::string> names = {name()};
  while (accept(",")) names.push_back(name());
  return make(kind, begin, ast::Declaration{std::move(names)});
}

const Node* Parser::deletion() {
  const Position begin = next().span.begin;
  Nodes deleted = {target()};
  while (accept(",") && !at_statement_end()) deleted.push_back(target());
  return make(kDelete, begin, ast::Items{std::move(deleted)});
}

std::string Parser::dotted_name() {
  std::string dotted = name();
  while (accept(".")) dotted += "." + name();
  return dotted;
}

const Node* Parser::alias() {
  const Position begin = here();
  return make(kAlias, begin, ast::Alias{dotted_name(), accept("as") ? name() : ""});
}

Nodes Parser::aliases() {
  Nodes all = {alias()};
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
    return make(kImportFrom, begin, ast::Import{source, {make(kAlias, star, ast::Alias{"*"})}});
  }
  if (at("(") && at(")", 1)) expected("a name");
  return make(kImportFrom, begin,
              ast::Import{source, accept("(") ? items_until(")", &Parser::alias) : aliases()});
}

}  // namespace plumbline::compiler
