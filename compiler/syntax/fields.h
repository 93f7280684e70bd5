#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace plumbline::compiler {

struct Node;
using Nodes = std::vector<const Node*>;

/// Holds every int64 and uint64. Python's larger integers are refused where they are reached.
__extension__ using Integer = __int128;

struct NoneLiteral {
  bool operator==(const NoneLiteral&) const = default;
};
struct EllipsisLiteral {
  bool operator==(const EllipsisLiteral&) const = default;
};
/// Fine in host code, and of no use in a kernel.
struct UnsupportedLiteral {
  std::string_view phrase;
};

using LiteralValue = std::variant<NoneLiteral, EllipsisLiteral, bool, Integer, double, std::string,
                                  UnsupportedLiteral>;

/// How a parameter takes its argument, in the order that a signature has them.
enum class Passing : uint8_t { kPositional, kEither, kRest, kKeyword, kKeywordRest };

}  // namespace plumbline::compiler

/// What each kind of node holds. A part that the source leaves out is null, or empty.
namespace plumbline::compiler::ast {

struct Block {
  Nodes statements;
  auto parts() const { return std::tie(statements); }
};

/// A keyword or a sign with one expression: `return x`, `yield x`, `*x`.
struct Wrapper {
  const Node* value = nullptr;
  auto parts() const { return std::tie(value); }
};

/// A tuple, a list, a dict of pairs, the parts of an f-string, and the like.
struct Items {
  Nodes items;
  auto parts() const { return std::tie(items); }
};

/// A lambda is called `<lambda>`, and its body is an expression.
struct Function {
  std::string name;
  Nodes parameters;
  const Node* body = nullptr;
  Nodes decorators;
  const Node* returns = nullptr;
  Nodes type_parameters;
  auto parts() const { return std::tie(parameters, body, decorators, returns, type_parameters); }
};

struct Parameter {
  std::string name;
  Passing passing = Passing::kEither;
  const Node* annotation = nullptr;
  const Node* default_value = nullptr;
  auto parts() const { return std::tie(annotation, default_value); }
};

struct TypeParameter {
  std::string name;
  const Node* bound = nullptr;
  auto parts() const { return std::tie(bound); }
};

struct Class {
  std::string name;
  Nodes bases;
  const Node* body = nullptr;
  Nodes decorators;
  Nodes type_parameters;
  auto parts() const { return std::tie(bases, body, decorators, type_parameters); }
};

/// An assignment, with `=` or `:=`.
struct Assign {
  Nodes targets;
  const Node* value = nullptr;
  auto parts() const { return std::tie(targets, value); }
};

/// The symbol has no `=`.
struct AugAssign {
  const Node* target = nullptr;
  std::string symbol;
  const Node* value = nullptr;
  auto parts() const { return std::tie(target, value); }
};

struct AnnAssign {
  const Node* target = nullptr;
  const Node* annotation = nullptr;
  const Node* value = nullptr;
  auto parts() const { return std::tie(target, annotation, value); }
};

struct TypeAlias {
  const Node* target = nullptr;
  Nodes type_parameters;
  const Node* value = nullptr;
  auto parts() const { return std::tie(target, type_parameters, value); }
};

struct For {
  const Node* target = nullptr;
  const Node* iterable = nullptr;
  const Node* body = nullptr;
  const Node* otherwise = nullptr;
  auto parts() const { return std::tie(target, iterable, body, otherwise); }
};

/// An `if`, a `while`, or `body if test else otherwise`.
struct Conditional {
  const Node* test = nullptr;
  const Node* body = nullptr;
  const Node* otherwise = nullptr;
  auto parts() const { return std::tie(test, body, otherwise); }
};

struct With {
  Nodes items;
  const Node* body = nullptr;
  auto parts() const { return std::tie(items, body); }
};

struct WithItem {
  const Node* manager = nullptr;
  const Node* target = nullptr;
  auto parts() const { return std::tie(manager, target); }
};

struct Raise {
  const Node* exception = nullptr;
  const Node* cause = nullptr;
  auto parts() const { return std::tie(exception, cause); }
};

struct Assert {
  const Node* test = nullptr;
  const Node* message = nullptr;
  auto parts() const { return std::tie(test, message); }
};

struct Try {
  const Node* body = nullptr;
  Nodes handlers;
  const Node* otherwise = nullptr;
  const Node* last = nullptr;
  auto parts() const { return std::tie(body, handlers, otherwise, last); }
};

struct Handler {
  const Node* type = nullptr;
  std::string name;
  const Node* body = nullptr;
  auto parts() const { return std::tie(type, body); }
};

/// The module is that of `from`, with its leading dots.
struct Import {
  std::string module;
  Nodes aliases;
  auto parts() const { return std::tie(aliases); }
};

/// `source as new_name`.
struct Alias {
  std::string source;
  std::string new_name;
};

/// A `global` or `nonlocal` statement.
struct Declaration {
  std::vector<std::string> names;
};

struct Constant {
  LiteralValue literal;
};

struct Name {
  std::string name;
};

struct Attribute {
  const Node* object = nullptr;
  std::string name;
  auto parts() const { return std::tie(object); }
};

struct Subscript {
  const Node* object = nullptr;
  const Node* index = nullptr;
  auto parts() const { return std::tie(object, index); }
};

struct Slice {
  const Node* start = nullptr;
  const Node* stop = nullptr;
  const Node* step = nullptr;
  auto parts() const { return std::tie(start, stop, step); }
};

struct Call {
  const Node* callee = nullptr;
  Nodes arguments;
  auto parts() const { return std::tie(callee, arguments); }
};

/// It has no name after `**`.
struct Keyword {
  std::string name;
  const Node* value = nullptr;
  auto parts() const { return std::tie(value); }
};

/// Or one step of a comparison: `< operand`.
struct Unary {
  std::string symbol;
  const Node* operand = nullptr;
  auto parts() const { return std::tie(operand); }
};

struct Binary {
  const Node* left = nullptr;
  std::string symbol;
  const Node* right = nullptr;
  auto parts() const { return std::tie(left, right); }
};

struct Logical {
  std::string word;
  Nodes operands;
  auto parts() const { return std::tie(operands); }
};

struct Compare {
  const Node* left = nullptr;
  Nodes comparators;
  auto parts() const { return std::tie(left, comparators); }
};

/// It has no key after `**`.
struct Pair {
  const Node* key = nullptr;
  const Node* value = nullptr;
  auto parts() const { return std::tie(key, value); }
};

struct Comprehension {
  const Node* item = nullptr;
  Nodes clauses;
  auto parts() const { return std::tie(item, clauses); }
};

struct Clause {
  const Node* target = nullptr;
  const Node* iterable = nullptr;
  Nodes conditions;
  auto parts() const { return std::tie(target, iterable, conditions); }
};

/// `{value!conversion:specification}`.
struct Replacement {
  const Node* value = nullptr;
  std::string conversion;
  const Node* specification = nullptr;
  auto parts() const { return std::tie(value, specification); }
};

struct Match {
  const Node* subject = nullptr;
  Nodes cases;
  auto parts() const { return std::tie(subject, cases); }
};

struct Case {
  const Node* pattern = nullptr;
  const Node* guard = nullptr;
  const Node* body = nullptr;
  auto parts() const { return std::tie(pattern, guard, body); }
};

/// `pattern as name`, or `*name`.
struct Capture {
  const Node* pattern = nullptr;
  std::string name;
  auto parts() const { return std::tie(pattern); }
};

struct MappingPattern {
  Nodes pairs;
  std::string rest;
  auto parts() const { return std::tie(pairs); }
};

struct ClassPattern {
  const Node* type = nullptr;
  Nodes patterns;
  auto parts() const { return std::tie(type, patterns); }
};

using Fields = std::variant<std::monostate, Block, Wrapper, Items, Function, Parameter,
                            TypeParameter, Class, Assign, AugAssign, AnnAssign, TypeAlias, For,
                            Conditional, With, WithItem, Raise, Assert, Try, Handler, Import, Alias,
                            Declaration, Constant, Name, Attribute, Subscript, Slice, Call, Keyword,
                            Unary, Binary, Logical, Compare, Pair, Comprehension, Clause,
                            Replacement, Match, Case, Capture, MappingPattern, ClassPattern>;

}  // namespace plumbline::compiler::ast
