#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "syntax/parser.h"

namespace plumbline::compiler {
namespace {

using enum NodeKind;

/// Zero for a token that is no binary operator.
int precedence(const Token& token) {
  static constexpr auto kLevels = std::to_array<std::pair<std::string_view, int>>({{"|", 1},
                                                                                   {"^", 2},
                                                                                   {"&", 3},
                                                                                   {"<<", 4},
                                                                                   {">>", 4},
                                                                                   {"+", 5},
                                                                                   {"-", 5},
                                                                                   {"*", 6},
                                                                                   {"/", 6},
                                                                                   {"//", 6},
                                                                                   {"%", 6},
                                                                                   {"@", 6}});
  if (token.kind != TokenKind::kReserved) return 0;
  for (const auto& [spelling, level] : kLevels) {
    if (token.text == spelling) return level;
  }
  return 0;
}

}  // namespace

bool Parser::at_expression() const {
  return at(TokenKind::kName) || at(TokenKind::kNumber) || at(TokenKind::kString) ||
         at(TokenKind::kFormatBegin) ||
         at_any({"(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True",
                 "False"});
}

/// One item, or a tuple without parentheses.
const Node* Parser::tuple_of(Rule item) {
  const Position begin = here();
  const Node* first = (this->*item)();
  if (!at(",")) return first;
  Nodes items = {first};
  while (accept(",") && (at_expression() || (item == &Parser::slice && at(":")))) {
    items.push_back((this->*item)());
  }
  return make(kTuple, begin, ast::Items{std::move(items)});
}

const Node* Parser::expressions_or_yield() {
  const Position begin = here();
  if (!accept("yield")) return expressions();
  if (accept("from")) return make(kYieldFrom, begin, ast::Wrapper{expression()});
  return make(kYield, begin, ast::Wrapper{at_expression() ? expressions() : nullptr});
}

const Node* Parser::starred() {
  const Position begin = next().span.begin;
  return make(kStarred, begin, ast::Wrapper{expression()});
}

const Node* Parser::starred_expression() {
  return at("*") ? starred() : expression();
}

const Node* Parser::starred_named_expression() {
  return at("*") ? starred() : named_expression();
}

const Node* Parser::named_expression() {
  if (!at(TokenKind::kName) || !at(":=", 1)) return expression();
  const Node* variable = atom();
  next();
  return make(kNamedExpr, variable->span.begin, ast::Assign{{variable}, expression()});
}

const Node* Parser::expression() {
  if (at("lambda")) return nested(&Parser::lambda);
  const Position begin = here();
  const Node* value = disjunction();
  if (!accept("if")) return value;
  const Node* test = disjunction();
  expect("else");
  return make(kIfExp, begin, ast::Conditional{test, value, nested(&Parser::expression)});
}

const Node* Parser::lambda() {
  const Position begin = next().span.begin;
  return make(kLambda, begin, ast::Function{"<lambda>", parameters(":"), expression()});
}

const Node* Parser::boolean_chain(std::string_view word, Rule operand) {
  const Position begin = here();
  const Node* first = (this->*operand)();
  if (!at(word)) return first;
  Nodes operands = {first};
  while (accept(word)) operands.push_back((this->*operand)());
  return make(kBoolOp, begin, ast::Logical{std::string(word), std::move(operands)});
}

const Node* Parser::inversion() {
  const Position begin = here();
  if (!accept("not")) return comparison();
  return make(kUnaryOp, begin, ast::Unary{"not", nested(&Parser::inversion)});
}

/// Empty if there is none.
std::string Parser::comparison_operator() {
  if (accept("is")) return accept("not") ? "is not" : "is";
  if (accept("not")) {
    expect("in");
    return "not in";
  }
  return at_any({"==", "!=", "<", "<=", ">", ">=", "in"}) ? std::string(next().text) : "";
}

const Node* Parser::comparison() {
  const Position begin = here();
  const Node* first = binary(1);
  Nodes parts;
  for (std::string spelling; !(spelling = comparison_operator()).empty();) {
    parts.push_back(make(kComparator, begin, ast::Unary{spelling, binary(1)}));
  }
  return parts.empty() ? first : make(kCompare, begin, ast::Compare{first, std::move(parts)});
}

const Node* Parser::binary(int least_precedence) {
  const Position begin = here();
  const Node* left = factor();
  for (int level = 0; (level = precedence(peek())) >= least_precedence;) {
    const std::string spelling(next().text);
    left = make(kBinOp, begin, ast::Binary{left, spelling, binary(level + 1)});
  }
  return left;
}

const Node* Parser::factor() {
  const Position begin = here();
  if (at_any({"+", "-", "~"})) {
    const std::string spelling(next().text);
    return make(kUnaryOp, begin, ast::Unary{spelling, nested(&Parser::factor)});
  }
  const Node* base = accept("await") ? make(kAwait, begin, ast::Wrapper{primary()}) : primary();
  return accept("**") ? make(kBinOp, begin, ast::Binary{base, "**", nested(&Parser::factor)})
                      : base;
}

const Node* Parser::primary() {
  const Position begin = here();
  for (const Node* node = atom();;) {
    if (accept(".")) {
      node = make(kAttribute, begin, ast::Attribute{node, name()});
    } else if (at("(")) {
      node = make(kCall, begin, ast::Call{node, arguments()});
    } else if (accept("[")) {
      const Node* index = tuple_of(&Parser::slice);
      if (index->kind == kStarred) index = make(kTuple, index->span.begin, ast::Items{{index}});
      expect("]");
      node = make(kSubscript, begin, ast::Subscript{node, index});
    } else {
      return node;
    }
  }
}

const Node* Parser::argument() {
  const Position begin = here();
  if (accept("**")) return make(kKeyword, begin, ast::Keyword{"", expression()});
  if (!at(TokenKind::kName) || !at("=", 1)) return starred_named_expression();
  const std::string keyword = name();
  next();
  return make(kKeyword, begin, ast::Keyword{keyword, expression()});
}

/// With their parentheses.
Nodes Parser::arguments() {
  const Position begin = next().span.begin;
  if (accept(")")) return {};
  const Node* first = argument();
  if (at_comprehension()) return {display(begin, first, ")", kTuple, kGeneratorExp)};
  if (!at(")")) expect(",");
  Nodes all = items_until(")", &Parser::argument);
  all.insert(all.begin(), first);
  bool after_keyword = false;
  for (const Node* given : all) {
    if (after_keyword && given->kind != kKeyword && given->kind != kStarred) {
      refuse(given->span, "a positional argument follows a keyword argument");
    }
    after_keyword = after_keyword || given->kind == kKeyword;
  }
  return all;
}

const Node* Parser::slice() {
  const Position begin = here();
  const Node* start = at(":") ? nullptr : starred_named_expression();
  if (!accept(":")) return start;
  const Node* stop = at_expression() ? expression() : nullptr;
  const Node* step = accept(":") && at_expression() ? expression() : nullptr;
  return make(kSlice, begin, ast::Slice{start, stop, step});
}

const Node* Parser::parameter(Passing passing, bool may_be_annotated) {
  const Position begin = here();
  const std::string word = name();
  const Node* annotation = may_be_annotated && accept(":") ? starred_expression() : nullptr;
  const Position end = last_end_;
  const bool may_have_default = passing != Passing::kRest && passing != Passing::kKeywordRest;
  Node* node = make(kParameter, begin,
                    ast::Parameter{word, passing, annotation,
                                   may_have_default && accept("=") ? expression() : nullptr});
  node->span.end = end;
  return node;
}

/// Up to and with `closing`.
Nodes Parser::parameters(std::string_view closing) {
  Nodes all;
  const auto add = [&](Passing passing) {
    const Node* added = parameter(passing, closing == ")");
    const auto& own = added->get<ast::Parameter>();
    const auto is_namesake = [&](const Node* other) {
      return other->get<ast::Parameter>().name == own.name;
    };
    if (std::ranges::any_of(all, is_namesake))
      refuse(added->span, fmt::format("there are two parameters '{}'", own.name));
    if (passing == Passing::kEither && own.default_value == nullptr && !all.empty() &&
        all.back()->get<ast::Parameter>().default_value != nullptr) {
      refuse(added->span, "a parameter without a default follows one with a default");
    }
    all.push_back(added);
  };
  for (Passing passing = Passing::kEither; !at(closing) && passing != Passing::kKeywordRest;) {
    if (passing == Passing::kEither && !all.empty() && accept("/")) {
      for (const Node*& earlier : all) {
        Node& positional = tree_.nodes.emplace_back(*earlier);
        std::get<ast::Parameter>(positional.fields).passing = Passing::kPositional;
        earlier = &positional;
      }
    } else if (passing == Passing::kEither && accept("*")) {
      if (!at(",")) add(Passing::kRest);
      passing = Passing::kKeyword;
    } else {
      if (accept("**")) passing = Passing::kKeywordRest;
      add(passing);
    }
    if (!accept(",")) break;
  }
  expect(closing);
  return all;
}

const Node* Parser::target() {
  const Position begin = here();
  const Node* node = accept("*") ? make(kStarred, begin, ast::Wrapper{primary()}) : primary();
  require_assignable(*node);
  return node;
}

const Node* Parser::targets() {
  return tuple_of(&Parser::target);
}

void Parser::require_assignable(const Node& node) const {
  if (node.kind == kTuple || node.kind == kList || node.kind == kStarred) {
    for (const Node* item : node.children) require_assignable(*item);
  } else if (node.kind != kName && node.kind != kAttribute && node.kind != kSubscript) {
    refuse(node.span, fmt::format("cannot assign to {}", info_of(node.kind).phrase));
  }
}

}  // namespace plumbline::compiler
