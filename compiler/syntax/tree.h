#pragma once

#include <cstdint>
#include <deque>
#include <string_view>

#include "syntax/fields.h"
#include "syntax/source_file.h"

namespace plumbline::compiler {

/// The kinds of CPython's `ast`. A comment names the fields of its kind and of those after it.
enum class NodeKind : uint8_t {
  // These only group other nodes, and have no position in CPython.
  kBlock,          // ast::Block
  kPair,           // ast::Pair
  kComparator,     // ast::Unary
  kComprehension,  // ast::Clause
  kWithItem,       // ast::WithItem
  kMatchCase,      // ast::Case

  kFunctionDef,  // ast::Function
  kAsyncFunctionDef,
  kClassDef,   // ast::Class
  kReturn,     // ast::Wrapper
  kDelete,     // ast::Items
  kAssign,     // ast::Assign
  kTypeAlias,  // ast::TypeAlias
  kAugAssign,  // ast::AugAssign
  kAnnAssign,  // ast::AnnAssign
  kFor,        // ast::For
  kAsyncFor,
  kWhile,  // ast::Conditional
  kIf,
  kWith,  // ast::With
  kAsyncWith,
  kMatch,  // ast::Match
  kRaise,  // ast::Raise
  kTry,    // ast::Try
  kTryStar,
  kAssert,  // ast::Assert
  kImport,  // ast::Import
  kImportFrom,
  kGlobal,  // ast::Declaration
  kNonlocal,
  kExpr,  // ast::Wrapper
  kPass,  // none
  kBreak,
  kContinue,

  kBoolOp,     // ast::Logical
  kNamedExpr,  // ast::Assign
  kBinOp,      // ast::Binary
  kUnaryOp,    // ast::Unary
  kLambda,     // ast::Function
  kIfExp,      // ast::Conditional
  kDict,       // ast::Items
  kSet,
  kListComp,  // ast::Comprehension
  kSetComp,
  kDictComp,
  kGeneratorExp,
  kAwait,  // ast::Wrapper
  kYield,
  kYieldFrom,
  kCompare,         // ast::Compare
  kCall,            // ast::Call
  kFormattedValue,  // ast::Replacement
  kJoinedStr,       // ast::Items
  kConstant,        // ast::Constant
  kAttribute,       // ast::Attribute
  kSubscript,       // ast::Subscript
  kStarred,         // ast::Wrapper
  kName,            // ast::Name
  kList,            // ast::Items
  kTuple,
  kSlice,  // ast::Slice

  kExceptHandler,   // ast::Handler
  kParameter,       // ast::Parameter
  kKeyword,         // ast::Keyword
  kAlias,           // ast::Alias
  kMatchValue,      // ast::Wrapper
  kMatchSingleton,  // none
  kMatchSequence,   // ast::Items
  kMatchMapping,    // ast::MappingPattern
  kMatchClass,      // ast::ClassPattern
  kMatchStar,       // ast::Capture
  kMatchAs,
  kMatchOr,  // ast::Items
  kTypeVar,  // ast::TypeParameter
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

struct Node {
  NodeKind kind = NodeKind::kBlock;
  /// The height of the tree below, which the parser bounds so that any walk may recurse.
  uint32_t height = 1;
  Span span;
  ast::Fields fields;
  /// The nodes among the fields, for a walk that does not care which is which.
  Nodes children;

  /// Null if its kind has other fields.
  template <typename Fields>
  const Fields* as() const {
    return std::get_if<Fields>(&fields);
  }
  template <typename Fields>
  const Fields& get() const {
    return std::get<Fields>(fields);
  }
};

Nodes nodes_among(const ast::Fields& fields);

/// Owns its nodes, which keep their addresses when it moves.
struct Tree {
  std::deque<Node> nodes;
  const Node* root = nullptr;
};

}  // namespace plumbline::compiler
