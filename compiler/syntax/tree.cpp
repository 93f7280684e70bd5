#include "syntax/tree.h"

#include <array>

namespace plumbline::compiler {
namespace {

constexpr auto kFirstNamed = static_cast<size_t>(NodeKind::kFunctionDef);

/// In the order of NodeKind.
constexpr auto kNamedKinds = std::to_array<NodeKindInfo>({
    {"FunctionDef", "a function"},
    {"AsyncFunctionDef", "an async function"},
    {"ClassDef", "a class"},
    {"Return", "'return'"},
    {"Delete", "'del'"},
    {"Assign", "an assignment"},
    {"TypeAlias", "a type alias"},
    {"AugAssign", "an assignment"},
    {"AnnAssign", "an assignment"},
    {"For", "a 'for' loop"},
    {"AsyncFor", "'async for'"},
    {"While", "a 'while' loop"},
    {"If", "an 'if' statement"},
    {"With", "a 'with' statement"},
    {"AsyncWith", "'async with'"},
    {"Match", "a 'match' statement"},
    {"Raise", "'raise'"},
    {"Try", "a 'try' statement"},
    {"TryStar", "a 'try' statement"},
    {"Assert", "an 'assert' statement"},
    {"Import", "an import"},
    {"ImportFrom", "an import"},
    {"Global", "'global'"},
    {"Nonlocal", "'nonlocal'"},
    {"Expr", "an expression"},
    {"Pass", "'pass'"},
    {"Break", "'break'"},
    {"Continue", "'continue'"},
    {"BoolOp", "an expression"},
    {"NamedExpr", "an assignment expression (:=)"},
    {"BinOp", "an expression"},
    {"UnaryOp", "an expression"},
    {"Lambda", "a lambda"},
    {"IfExp", "a conditional expression"},
    {"Dict", "a dict"},
    {"Set", "a set"},
    {"ListComp", "a list comprehension"},
    {"SetComp", "a set comprehension"},
    {"DictComp", "a dict comprehension"},
    {"GeneratorExp", "a generator expression"},
    {"Await", "'await'"},
    {"Yield", "'yield'"},
    {"YieldFrom", "'yield from'"},
    {"Compare", "a comparison"},
    {"Call", "a call"},
    {"FormattedValue", "an f-string"},
    {"JoinedStr", "an f-string"},
    {"Constant", "a literal"},
    {"Attribute", "an attribute"},
    {"Subscript", "a subscript"},
    {"Starred", "a starred expression"},
    {"Name", "a name"},
    {"List", "a list"},
    {"Tuple", "a tuple"},
    {"Slice", "a slice"},
    {"ExceptHandler", "'except'"},
    {"arg", "a parameter"},
    {"keyword", "a keyword argument"},
    {"alias", "an import"},
    {"MatchValue", "a pattern"},
    {"MatchSingleton", "a pattern"},
    {"MatchSequence", "a pattern"},
    {"MatchMapping", "a pattern"},
    {"MatchClass", "a pattern"},
    {"MatchStar", "a pattern"},
    {"MatchAs", "a pattern"},
    {"MatchOr", "a pattern"},
    {"TypeVar", "a type parameter"},
    {"ParamSpec", "a type parameter"},
    {"TypeVarTuple", "a type parameter"},
});
static_assert(kFirstNamed + kNamedKinds.size() == static_cast<size_t>(NodeKind::kTypeVarTuple) + 1);

void add_part(const Node* part, Nodes& nodes) {
  if (part != nullptr) nodes.push_back(part);
}

void add_part(const Nodes& parts, Nodes& nodes) {
  nodes.insert(nodes.end(), parts.begin(), parts.end());
}

}  // namespace

Nodes nodes_among(const ast::Fields& fields) {
  Nodes nodes;
  const auto add_all = [&](const auto& some) {
    if constexpr (requires { some.parts(); })
      std::apply([&](const auto&... parts) { (add_part(parts, nodes), ...); }, some.parts());
  };
  std::visit(add_all, fields);
  return nodes;
}

const NodeKindInfo& info_of(NodeKind kind) {
  static constexpr NodeKindInfo kGroup;
  const auto index = static_cast<size_t>(kind);
  return index < kFirstNamed ? kGroup : kNamedKinds[index - kFirstNamed];
}

}  // namespace plumbline::compiler
