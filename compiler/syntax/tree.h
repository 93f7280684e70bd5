#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "syntax/source_file.h"

namespace plumbline::compiler {

/// The kinds of CPython's `ast`. Each comment lists `Node::text`, if any, then the children:
/// `[x]` is a kSequence, `x?` may be null, and `x...` is any number.
enum class NodeKind : uint8_t {
  // These only group other nodes, and have no position in CPython.
  kSequence,       // item...
  kPair,           // key?, value. In a dictionary or a mapping pattern
  kComparator,     // operator; operand
  kComprehension,  // "async" or nothing; target, iterable, [condition]
  kWithItem,       // manager, target?
  kMatchCase,      // pattern, guard?, [body]

  kFunctionDef,  // name; [parameter], [body], [decorator], returns?, [type parameter]
  kAsyncFunctionDef,
  kClassDef,   // name; [argument], [body], [decorator], [type parameter]
  kReturn,     // value?
  kDelete,     // target...
  kAssign,     // [target], value
  kTypeAlias,  // name, [type parameter], value
  kAugAssign,  // operator without its "="; target, value
  kAnnAssign,  // target, annotation, value?
  kFor,        // target, iterable, [body], [else]
  kAsyncFor,
  kWhile,  // test, [body], [else]
  kIf,     // test, [body], [else]
  kWith,   // [item], [body]
  kAsyncWith,
  kMatch,  // subject, [case]
  kRaise,  // exception?, cause?
  kTry,    // [body], [handler], [else], [finally]
  kTryStar,
  kAssert,      // test, message?
  kImport,      // alias...
  kImportFrom,  // module with its leading dots; alias...
  kGlobal,      // names with "," between
  kNonlocal,
  kExpr,  // value
  kPass,
  kBreak,
  kContinue,

  kBoolOp,     // operator; operand...
  kNamedExpr,  // target, value
  kBinOp,      // operator; left, right
  kUnaryOp,    // operator; operand
  kLambda,     // [parameter], value
  kIfExp,      // test, value, otherwise
  kDict,       // pair...
  kSet,        // item...
  kListComp,   // item, [comprehension]
  kSetComp,
  kDictComp,  // pair, [comprehension]
  kGeneratorExp,
  kAwait,
  kYield,  // value?
  kYieldFrom,
  kCompare,         // left, comparator...
  kCall,            // callee, argument...
  kFormattedValue,  // conversion; value, specification?
  kJoinedStr,       // part...
  kConstant,
  kAttribute,  // name; object
  kSubscript,  // object, index
  kStarred,    // value
  kName,       // name
  kList,       // item...
  kTuple,      // item...
  kSlice,      // start?, stop?, step?

  kExceptHandler,  // name; type?, [body]
  kParameter,      // name; annotation?, default?
  kKeyword,        // name, or nothing for `**`; value
  kAlias,          // what is imported, then " as " and a name if it has one
  kMatchValue,
  kMatchSingleton,
  kMatchSequence,
  kMatchMapping,  // name after `**`; pair...
  kMatchClass,
  kMatchStar,  // name
  kMatchAs,    // name; pattern?
  kMatchOr,
  kTypeVar,  // name; bound?
  kParamSpec,
  kTypeVarTuple,
};

struct NodeKindInfo {
  /// As CPython spells it. Empty for a node that only groups.
  std::string_view name;
  /// For a message.
  std::string_view phrase;
};

const NodeKindInfo& info_of(NodeKind kind);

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

struct Node {
  NodeKind kind = NodeKind::kSequence;
  Passing passing = Passing::kEither;
  /// Of the tree below, which the parser bounds so that any walk may recurse.
  uint32_t height = 1;
  Span span;
  std::string text;
  LiteralValue literal;
  std::vector<const Node*> children;

  /// The first children, for a structured binding.
  template <size_t Count>
  std::array<const Node*, Count> fields() const {
    std::array<const Node*, Count> first{};
    for (size_t index = 0; index < Count; ++index) first[index] = children.at(index);
    return first;
  }
};

using Nodes = std::span<const Node* const>;

/// Owns its nodes, which keep their addresses when it moves.
struct Tree {
  std::deque<Node> nodes;
  const Node* root = nullptr;
};

}  // namespace plumbline::compiler
