#include "readers/llvm_ir/metadata.h"

#include <algorithm>

#include "support/error.h"

namespace plumbline::llvm_ir {
namespace {

/// A node written inside another is scanned again with each node around it.
constexpr int kBracketDepthLimit = 64;

}  // namespace

std::string_view Node::at(std::string_view key) const {
  const auto found = std::ranges::find(fields, key, &Field::key);
  return found != fields.end() ? found->value : "";
}

uint32_t Node::number(std::string_view key) const {
  const std::optional<uint64_t> value = at(key).empty() ? 0 : parse_number(at(key));
  if (!value || *value > UINT32_MAX) fail("line {}: \"{}\" is not a number of 32 bits", line, key);
  return static_cast<uint32_t>(*value);
}

void Metadata::define(Tokens statement) {
  const Token& name = statement.front();
  const size_t start = statement.size() > 2 && statement[2] == "distinct" ? 3 : 2;
  if (statement.size() <= start || statement[1] != "=") {
    fail("line {}: {} has no value", name.line, name.text);
  }
  const Token written{text_between(statement[start], statement.back()), name.line};
  has_debug_nodes_ = has_debug_nodes_ || statement[start] == "!DISubprogram";
  if (!parse_number(name.text.substr(1))) return lists_[name.text].push_back(written);
  if (!definitions_.emplace(name.text, written).second) {
    fail("line {}: {} is defined twice", name.line, name.text);
  }
}

const Node* Metadata::parse(const Token& written) {
  const auto [known, is_new] = nodes_.try_emplace(written.text.data());
  Node& node = known->second;
  if (!is_new) return &node;
  std::vector<Token> tokens;
  int open = 0;
  for (Scanner in(written.text); !in.peek().is_end();) {
    open += tokens.emplace_back(in.take()).bracket_step();
    if (open > kBracketDepthLimit) {
      fail("metadata nests deeper than the limit of {} brackets", kBracketDepthLimit);
    }
  }
  node.kind = tokens.front().text.substr(1);
  node.line = written.line;
  for (Tokens field : split_at_commas(enclosed(Tokens(tokens).subspan(1)))) {
    const bool has_key = field.size() > 2 && field[1] == ":";
    const std::string_view key = has_key ? field.front().text : "";
    field = field.subspan(has_key ? 2 : 0);
    if (field.empty()) fail("line {}: a field is empty", written.line);
    node.fields.push_back({key, text_between(field.front(), field.back())});
  }
  return &node;
}

const Node* Metadata::node(std::string_view value) {
  if (!value.starts_with('!') || value.starts_with("!\"")) return nullptr;
  if (!parse_number(value.substr(1))) return parse({value});
  const auto found = definitions_.find(value);
  if (found == definitions_.end()) fail("the metadata {} is used, and never defined", value);
  return parse(found->second);
}

std::vector<const Node*> Metadata::listed(std::string_view name) {
  std::vector<const Node*> nodes;
  for (const Token& list : lists_[name]) {
    for (const Node::Field& field : parse(list)->fields) {
      if (const Node* one = node(field.value)) nodes.push_back(one);
    }
  }
  return nodes;
}

}  // namespace plumbline::llvm_ir
