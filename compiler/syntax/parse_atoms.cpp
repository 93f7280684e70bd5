#include <utility>

#include "syntax/literals.h"
#include "syntax/parser.h"

namespace plumbline::compiler {

using enum NodeKind;

const Node* Parser::atom() {
  const Position begin = here();
  if (at(TokenKind::kName)) return make(kName, begin, ast::Name{name()});
  if (at(TokenKind::kNumber)) return number();
  if (at(TokenKind::kString) || at(TokenKind::kFormatBegin)) return nested(&Parser::strings);
  if (accept("None")) return constant(begin, NoneLiteral{});
  if (accept("True")) return constant(begin, true);
  if (accept("False")) return constant(begin, false);
  if (accept("...")) return constant(begin, EllipsisLiteral{});
  if (at("(")) return parenthesised();
  if (at("{")) return braced();
  if (!accept("[")) expected("an expression");
  if (accept("]")) return make(kList, begin, ast::Items{});
  return display(begin, starred_named_expression(), "]", kList, kListComp);
}

const Node* Parser::constant(Position begin, LiteralValue value) {
  return make(kConstant, begin, ast::Constant{std::move(value)});
}

const Node* Parser::number() {
  const Token& token = next();
  const std::optional<LiteralValue> value = number_value(token.text);
  if (!value) refuse(token.span, "invalid number");
  return constant(token.span.begin, *value);
}

Nodes Parser::comprehensions() {
  Nodes clauses;
  while (at_comprehension()) {
    const Position begin = here();
    accept("async");
    expect("for");
    const Node* variables = targets();
    expect("in");
    const Node* iterable = disjunction();
    Nodes conditions;
    while (accept("if")) conditions.push_back(disjunction());
    clauses.push_back(
        make(kComprehension, begin, ast::Clause{variables, iterable, std::move(conditions)}));
  }
  return clauses;
}

/// What follows the first item between brackets.
const Node* Parser::display(Position begin, const Node* first, std::string_view closing,
                            NodeKind plain, NodeKind comprehension) {
  if (at_comprehension()) {
    Nodes clauses = comprehensions();
    expect(closing);
    return make(comprehension, begin, ast::Comprehension{first, std::move(clauses)});
  }
  if (!accept(",") && !at(closing)) expect(closing);
  Nodes items = items_until(
      closing, plain == kDict ? &Parser::dictionary_item : &Parser::starred_named_expression);
  items.insert(items.begin(), first);
  return make(plain, begin, ast::Items{std::move(items)});
}

const Node* Parser::parenthesised() {
  const Position begin = next().span.begin;
  if (accept(")")) return make(kTuple, begin, ast::Items{});
  const Node* first = at("yield") ? expressions_or_yield() : starred_named_expression();
  if (first->kind != kStarred && accept(")")) return first;
  if (at(")")) refuse(first->span, "a starred expression needs a comma after it");
  return display(begin, first, ")", kTuple, kGeneratorExp);
}

const Node* Parser::dictionary_item() {
  const Position begin = here();
  if (accept("**")) return make(kPair, begin, ast::Pair{nullptr, binary(1)});
  const Node* key = expression();
  expect(":");
  return make(kPair, begin, ast::Pair{key, expression()});
}

const Node* Parser::braced() {
  const Position begin = next().span.begin;
  if (accept("}")) return make(kDict, begin, ast::Items{});
  if (at("**")) return display(begin, dictionary_item(), "}", kDict, kDictComp);
  const Node* first = starred_named_expression();
  if (!accept(":")) return display(begin, first, "}", kSet, kSetComp);
  return display(begin, make(kPair, begin, ast::Pair{first, expression()}), "}", kDict, kDictComp);
}

/// Adjacent literals are one.
const Node* Parser::strings() {
  const Position begin = here();
  Nodes parts;
  bool is_formatted = false;
  while (at(TokenKind::kString) || at(TokenKind::kFormatBegin)) {
    const Token& token = next();
    if (token.kind == TokenKind::kString) {
      add_text(parts, token.span, string_value(token.text));
    } else {
      is_formatted = true;
      add_format_parts(parts, has_prefix(token.text, 'r'));
      expect(TokenKind::kFormatEnd, "the end of the f-string");
    }
  }
  if (!is_formatted) return parts.front();
  std::erase_if(parts, [](const Node* part) {
    if (part->kind != kConstant) return false;
    const auto* text = std::get_if<std::string>(&part->get<ast::Constant>().literal);
    return text != nullptr && text->empty();
  });
  return make(kJoinedStr, begin, ast::Items{std::move(parts)});
}

void Parser::add_text(Nodes& parts, const Span& span, const std::optional<LiteralValue>& value) {
  if (!value) refuse(span, "the string has a malformed escape");
  if (parts.empty() || parts.back()->kind != kConstant)
    parts.push_back(constant(span.begin, std::string()));
  // No other node is made between two pieces of text.
  Node& text = tree_.nodes.back();
  text.span.end = span.end;
  LiteralValue& literal = std::get<ast::Constant>(text.fields).literal;
  auto* joined = std::get_if<std::string>(&literal);
  if (const auto* added = std::get_if<std::string>(&*value); added == nullptr) {
    literal = *value;
  } else if (joined != nullptr) {
    *joined += *added;
  }
}

void Parser::add_format_parts(Nodes& parts, bool is_raw) {
  while (at(TokenKind::kFormatText) || at("{")) {
    if (at("{")) {
      add_replacement_field(parts, is_raw);
    } else {
      const Token& token = next();
      add_text(parts, token.span, format_text_value(token.text, is_raw));
    }
  }
}

void Parser::add_replacement_field(Nodes& parts, bool is_raw) {
  const Token& opening = next();
  const Node* value = expressions_or_yield();
  const bool shows_itself = accept("=");
  if (shows_itself) {
    const std::string source(opening.text.end(), peek().text.begin());
    if (!parts.empty() && parts.back()->kind == kConstant) {
      parts.back() = &tree_.nodes.emplace_back(*parts.back());
    }
    add_text(parts, {opening.span.end, here()}, source);
  }
  std::string conversion = accept("!") ? name() : "";
  if (conversion.size() > 1 || conversion.find_first_not_of("rsa") != std::string::npos) {
    refuse(tokens_[index_ - 1].span, "a conversion is !r, !s or !a");
  }
  const Node* specification = nullptr;
  if (const Position begin = here(); accept(":")) {
    Nodes inner;
    add_format_parts(inner, is_raw);
    specification = make(kJoinedStr, begin, ast::Items{std::move(inner)});
  }
  if (shows_itself && conversion.empty() && specification == nullptr) conversion = "r";
  expect("}");
  parts.push_back(make(kFormattedValue, opening.span.begin,
                       ast::Replacement{value, conversion, specification}));
}

}  // namespace plumbline::compiler
