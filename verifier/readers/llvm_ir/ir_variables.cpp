#include "readers/llvm_ir/ir_variables.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

constexpr size_t kInlinedScopeDepthLimit = 4096;

Location for_all_places(Storage storage) {
  return {{0, UINT64_MAX}, std::move(storage)};
}

Storage not_understood(std::string_view what) {
  return {.kind = Storage::Kind::kNotUnderstood, .name = abbreviate(what, 40)};
}

/// Applies a `!DIExpression`. Gives the address class that it states, if any.
AddressClass apply_expression(const Node* expression, Storage& storage) {
  std::span<const Node::Field> rest;
  if (expression != nullptr) rest = expression->fields;
  AddressClass stated = AddressClass::kNone;
  if (rest.size() >= 4 && rest.back().value == "DW_OP_xderef") {
    stated = address_class_numbered(parse_number(rest[rest.size() - 3].value).value_or(0));
    rest = rest.first(rest.size() - 4);
  }
  if (rest.size() == 2 && rest[0].value == "DW_OP_plus_uconst" && storage.is_in_memory()) {
    storage.offset = static_cast<int64_t>(parse_number(rest[1].value).value_or(0));
    storage.code_type = nullptr;
  } else if (rest.size() == 1 && rest[0].value == "DW_OP_deref" &&
             storage.kind == Storage::Kind::kRegister) {
    storage = {.kind = Storage::Kind::kIndirect, .name = std::move(storage.name)};
  } else if (rest.size() == 3 && rest[0].value == "DW_OP_constu" &&
             rest[2].value == "DW_OP_stack_value") {
    storage = {.kind = Storage::Kind::kConstant,
               .offset = static_cast<int64_t>(parse_number(rest[1].value).value_or(0))};
  } else if (!rest.empty()) {
    storage = not_understood(rest.front().value);
  }
  return stated;
}

Storage storage_of_global(Tokens entity, CodeTypes& types) {
  Storage storage{.kind = Storage::Kind::kSymbol, .name = unquoted(entity.front().text)};
  Tokens rest = find_outside_brackets(
      entity, [](const Token& one) { return one == "global" || one == "constant"; });
  if (rest.empty()) return storage;
  const Tokens before = entity.first(entity.size() - rest.size());
  const Tokens space = {std::ranges::find(before, "addrspace", &Token::text), before.end()};
  if (space.size() > 2)
    storage.space = address_class_of_space(parse_number(space[2].text).value_or(0));
  rest = rest.subspan(1);
  storage.code_type = types.take(rest);
  if (size_of(storage.code_type) != 0) {
    storage.capacity = size_of(storage.code_type);
  } else {
    storage.code_type = nullptr;
  }
  return storage;
}

std::string_view text_of_operand(Tokens operand) {
  if (!operand.empty() && operand.front() == "metadata") operand = operand.subspan(1);
  return operand.empty() ? "" : text_between(operand.front(), operand.back());
}

}  // namespace

std::string_view debug_attachment(Tokens statement) {
  const Tokens rest =
      find_outside_brackets(statement, [](const Token& one) { return one == "!dbg"; });
  if (rest.size() < 2) return "";
  const bool is_inline = rest.size() > 2 && rest[2] == "(";
  return text_between(rest[1], rest[is_inline ? enclosed(rest.subspan(2)).size() + 3 : 1]);
}

namespace {

bool defines_global(const Node* node) {
  return node != nullptr && node->kind == "DIGlobalVariable" && node->at("isDefinition") != "false";
}

}  // namespace

Globals::Globals(const std::vector<std::vector<Token>>& entities,
                 const std::vector<const Node*>& units, Metadata& metadata, DebugNodes& nodes,
                 CodeTypes& types) {
  std::unordered_map<const Node*, Storage> attached;
  for (const Tokens entity : entities) {
    Storage storage = storage_of_global(entity, types);
    if (storage.space == AddressClass::kShared && storage.capacity) shared.push_back(storage);
    if (const Node* node = metadata.node(debug_attachment(entity)))
      attached[node] = std::move(storage);
  }
  // The back end writes only those that a unit lists.
  for (const Node* unit : units) {
    const Node* listed = metadata.node(unit->at("globals"));
    if (listed == nullptr || mode_of_unit(*unit) != Mode::kFull) continue;
    for (const Node::Field& field : listed->fields) {
      const Node* pair = metadata.node(field.value);
      const Node* node = pair != nullptr ? metadata.node(pair->at("var")) : nullptr;
      if (!defines_global(node)) continue;
      Variable variable = nodes.variable(*node);
      const auto place = attached.find(pair);
      Storage storage = place != attached.end() ? place->second : not_understood("");
      variable.address_class = apply_expression(metadata.node(pair->at("expr")), storage);
      if (place != attached.end() || storage.is_understood())
        variable.locations = {for_all_places(std::move(storage))};
      by_owner_[variable.owner].push_back(all_.size());
      all_.emplace_back(Described{node, std::move(variable)});
    }
  }
}

std::vector<Globals::Described> Globals::take_those_of(const Subprogram* owner) {
  std::vector<Described> taken;
  for (const size_t index : std::exchange(by_owner_[owner], {})) {
    if (std::optional<Described> one = std::exchange(all_[index], std::nullopt))
      taken.push_back(std::move(*one));
  }
  return taken;
}

std::vector<Variable> Globals::take_rest() {
  std::vector<Variable> rest;
  for (std::optional<Described>& one : std::exchange(all_, {})) {
    if (one) rest.push_back(std::move(one->variable));
  }
  return rest;
}

FunctionVariables::ScopeIndex FunctionVariables::scope_for(const Node& scope, const Node* call,
                                                           size_t depth) {
  if (const auto known = scopes_.find({&scope, call}); known != scopes_.end()) return known->second;
  if (depth > kInlinedScopeDepthLimit)
    fail("line {}: scopes nest deeper than the limit of {}", scope.line, kInlinedScopeDepthLimit);
  Scope own;
  if (scope.kind.starts_with("DILexicalBlock")) {
    own.parent = scope_for(nodes_.scope_of(scope), call, depth + 1);
    if (scope.kind == "DILexicalBlockFile") return scopes_[{&scope, call}] = own.parent;
  } else if (call != nullptr) {
    own = {.callee = nodes_.subprogram(scope), .call_path = nodes_.chain(*call)};
    own.parent =
        scope_for(nodes_.scope_of(*call), metadata_.node(call->at("inlinedAt")), depth + 1);
  } else {
    return std::nullopt;
  }
  const auto index = static_cast<uint32_t>(debug_.scopes.size());
  const ScopeIndex around = own.parent ? calls_[*own.parent] : std::nullopt;
  calls_.push_back(own.is_inlined_call() ? index : around);
  debug_.scopes.push_back(std::move(own));
  return scopes_[{&scope, call}] = index;
}

void FunctionVariables::put_in_scope(Variable& variable, const Node& node, const Node* call) {
  variable.scope = scope_for(nodes_.scope_of(node), call);
  if (variable.scope) variable.call = calls_[*variable.scope];
}

Variable& FunctionVariables::variable_for(const Node& node, const Node* call) {
  const auto [known, is_new] = by_node_.try_emplace({&node, call});
  if (!is_new) return debug_.variables[known->second];
  Variable variable = nodes_.variable(node);
  put_in_scope(variable, node, call);
  known->second = by_content_
                      .try_emplace({variable.scope, variable.name, variable.argument, variable.line,
                                    plain_name(variable.type)},
                                   debug_.variables.size())
                      .first->second;
  if (known->second == debug_.variables.size()) debug_.variables.push_back(std::move(variable));
  return debug_.variables[known->second];
}

void FunctionVariables::retain(std::string_view value) {
  const Node* node = metadata_.node(value);
  if (node != nullptr && node->kind == "DILocalVariable") variable_for(*node, nullptr);
}

void FunctionVariables::add_static(Globals::Described described) {
  put_in_scope(described.variable, *described.node, nullptr);
  debug_.variables.push_back(std::move(described.variable));
}

void FunctionVariables::add_instruction(std::string_view result, Tokens tokens,
                                        const Node* location) {
  if (debug_.mode != Mode::kFull) return;
  if (tokens.front() == "alloca") slots_[result].assign(tokens.begin() + 1, tokens.end());
  if (location != nullptr)
    current_ = scope_for(nodes_.scope_of(*location), metadata_.node(location->at("inlinedAt")));
  const uint64_t line = tokens.front().line;
  for (ScopeIndex scope = current_; scope; scope = debug_.scopes[*scope].parent) {
    std::vector<Range>& ranges = debug_.scopes[*scope].ranges;
    if (ranges.empty() || ranges.back().end != end_) ranges.push_back({line});
    ranges.back().end = line + 1;
  }
  end_ = line + 1;
}

std::optional<Storage> FunctionVariables::storage_in(Tokens operand, bool is_address) {
  if (!operand.empty() && operand.front() == "metadata") operand = operand.subspan(1);
  if (!operand.empty() && operand.front() == "!DIArgList") return not_understood("!DIArgList");
  const DebugType* type = types_.take(operand);
  if (operand.empty() || operand.front() == "undef" || operand.front() == "poison" ||
      operand.front().text.starts_with('!'))
    return std::nullopt;
  const std::string name(operand.front().text);
  if (!name.starts_with('%')) {
    if (is_address || operand.size() > 1) return not_understood("an expression of constants");
    const std::optional<uint64_t> number = name == "true" ? 1 : parse_number(name);
    const bool is_number = number && (type == nullptr || !type->is_float());
    return Storage{.kind = Storage::Kind::kConstant,
                   .name = is_number ? "" : abbreviate(name, 40),
                   .offset = static_cast<int64_t>(is_number ? number.value_or(0) : 0),
                   .code_type = type};
  }
  if (is_address) return Storage{.kind = Storage::Kind::kIndirect, .name = name};
  return Storage{.name = name, .code_type = type};
}

void FunctionVariables::add_record(std::string_view name, Tokens tokens) {
  const bool is_intrinsic = !name.starts_with('#');
  const std::vector<Tokens> operands = split_at_commas(
      enclosed(find_outside_brackets(tokens, [](const Token& one) { return one == "("; })));
  // Early versions have an offset before the variable.
  const size_t at = operands.size() > 2 && text_of_operand(operands[1]).starts_with('i') ? 2 : 1;
  const Node* node = at < operands.size() ? metadata_.node(text_of_operand(operands[at])) : nullptr;
  if (node == nullptr || node->kind != "DILocalVariable") return;
  const Node* location =
      metadata_.node(is_intrinsic ? debug_attachment(tokens) : text_of_operand(operands.back()));
  Variable& variable = variable_for(
      *node, location != nullptr ? metadata_.node(location->at("inlinedAt")) : nullptr);
  const bool is_address = name.ends_with("declare") || name.ends_with("addr");
  std::optional<Storage> storage = name.ends_with("assign")
                                       ? not_understood("a record of an assignment")
                                       : storage_in(operands[0], is_address);
  if (storage && at + 1 < operands.size()) {
    const AddressClass stated =
        apply_expression(metadata_.node(text_of_operand(operands[at + 1])), *storage);
    if (stated != AddressClass::kNone) variable.address_class = stated;
  }
  std::vector<Location>& locations = variable.locations;
  if (is_address) {
    if (storage && locations.empty()) locations.push_back(for_all_places(std::move(*storage)));
    return;
  }
  variable.has_list = true;
  const uint64_t line = tokens.front().line;
  if (!locations.empty()) locations.back().range.end = std::min(locations.back().range.end, line);
  if (storage) locations.push_back({{line, UINT64_MAX}, std::move(*storage)});
}

void FunctionVariables::complete(uint64_t end) {
  for (Variable& variable : debug_.variables) {
    for (Location& location : variable.locations) {
      if (variable.has_list) location.range.end = std::min(location.range.end, end);
      // A record may stand before its slot.
      Storage& storage = location.storage;
      const auto slot = slots_.find(storage.name);
      if (storage.kind != Storage::Kind::kIndirect || slot == slots_.end()) continue;
      Tokens operands = slot->second;
      const DebugType* type = types_.take(operands);
      if (operands.size() > 2 && operands[1].text.starts_with('i')) {
        const uint64_t count = parse_number(operands[2].text).value_or(UINT64_MAX);
        if (count != 1) type = types_.array_of(type, count);
      }
      storage.kind = Storage::Kind::kFrame;
      storage.space = AddressClass::kLocal;
      if (type != nullptr) storage.capacity = size_of(type);
      if (storage.offset == 0) storage.code_type = type;
    }
  }
}

}  // namespace plumbline::llvm_ir
