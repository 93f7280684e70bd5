#include <utility>

#include "syntax/parser.h"

namespace plumbline::compiler {

using enum NodeKind;

/// `match` is also a name, but no simple statement ends with a colon.
bool Parser::at_match_statement() const {
  if (!at_word("match")) return false;
  size_t ahead = 1;
  while (!at(TokenKind::kNewline, ahead)) ++ahead;
  return at(":", ahead - 1);
}

const Node* Parser::match_statement() {
  const Position begin = next().span.begin;
  const Node* subject = tuple_of(&Parser::starred_named_expression);
  expect(":");
  expect(TokenKind::kNewline, "the end of the line");
  expect(TokenKind::kIndent, "an indented block");
  Nodes cases;
  while (!accept(TokenKind::kDedent)) cases.push_back(match_case());
  return make(kMatch, begin, ast::Match{subject, std::move(cases)});
}

const Node* Parser::match_case() {
  if (!at_word("case")) expected("'case'");
  next();
  const Position begin = here();
  const Node* wanted = sequence_item_pattern();
  if (at(",")) {
    Nodes items = {wanted};
    while (accept(",") && !at_any({":", "if"})) items.push_back(sequence_item_pattern());
    wanted = make(kMatchSequence, begin, ast::Items{std::move(items)});
  }
  return make(kMatchCase, begin,
              ast::Case{wanted, accept("if") ? named_expression() : nullptr, block()});
}

const Node* Parser::pattern() {
  const Position begin = here();
  Nodes choices = {closed_pattern()};
  while (accept("|")) choices.push_back(closed_pattern());
  const Node* node =
      choices.size() == 1 ? choices.front() : make(kMatchOr, begin, ast::Items{choices});
  return accept("as") ? make(kMatchAs, begin, ast::Capture{node, name()}) : node;
}

const Node* Parser::sequence_item_pattern() {
  const Position begin = here();
  return accept("*") ? make(kMatchStar, begin, ast::Capture{nullptr, name()}) : pattern();
}

const Node* Parser::closed_pattern() {
  const Position begin = here();
  if (at_any({"None", "True", "False"})) {
    next();
    return make(kMatchSingleton, begin);
  }
  if (at("{")) return mapping_pattern();
  if (at_any({"(", "["})) {
    const bool is_round = next().text == "(";
    Nodes items = items_until(is_round ? ")" : "]", &Parser::sequence_item_pattern);
    const bool is_group = is_round && items.size() == 1 && tokens_[index_ - 2].text != ",";
    return is_group ? items.front() : make(kMatchSequence, begin, ast::Items{std::move(items)});
  }
  if (at(TokenKind::kName) && !at(".", 1) && !at("(", 1)) {
    return make(kMatchAs, begin, ast::Capture{nullptr, name()});
  }
  const Node* value = pattern_value();
  if (!accept("(")) return make(kMatchValue, begin, ast::Wrapper{value});
  return make(kMatchClass, begin,
              ast::ClassPattern{value, items_until(")", &Parser::class_argument_pattern)});
}

/// A literal, or a name with its attributes.
const Node* Parser::pattern_value() {
  if (!at(TokenKind::kName)) return binary(2);
  const Node* node = atom();
  while (accept(".")) node = make(kAttribute, node->span.begin, ast::Attribute{node, name()});
  return node;
}

const Node* Parser::class_argument_pattern() {
  if (at(TokenKind::kName) && at("=", 1)) {
    next();
    next();
  }
  return pattern();
}

const Node* Parser::mapping_pattern() {
  const Position begin = next().span.begin;
  Nodes pairs;
  std::string rest;
  while (!at("}")) {
    if (accept("**")) {
      rest = name();
    } else {
      const Node* key = pattern_value();
      expect(":");
      pairs.push_back(make(kPair, key->span.begin, ast::Pair{key, pattern()}));
    }
    if (!accept(",")) break;
  }
  expect("}");
  return make(kMatchMapping, begin, ast::MappingPattern{std::move(pairs), rest});
}

}  // namespace plumbline::compiler
