#include "expand/flow/variables.h"

#include <algorithm>

#include "expand/operations/tiles.h"
#include "expand/values/variable_type.h"

namespace plumbline::compiler {
namespace {

using Home = SourceVariable::Home;

/// Plain Python has no code to stop in, and a comprehension's names are no variables of the call.
bool keeps_track(const Expansion& state) {
  return state.builder.variable_use() != VariableUse::kNone && !state.active->is_static &&
         state.active->scope->locals != nullptr;
}

void add_dtypes(const VariableType& type, std::vector<const DType*>& dtypes) {
  if (type.dtype != nullptr) dtypes.insert(dtypes.end(), type.value_count(), type.dtype);
  for (const VariableType::Member& member : type.members) add_dtypes(member.type, dtypes);
}

class MarkerDraft {
 public:
  MarkerDraft(Expansion& state, Marker marker) : state_(state), marker_(marker) {}

  /// Leaves out a value that a debugger cannot show.
  void add(std::string_view name, const Value& value, uint32_t argument = 0) {
    if (value.is<Unusable>()) return;
    state_.step_over(value);
    const Origin here = state_.frames.origin();
    TrackedName& tracked = state_.tracked_names[{here.call, name}];
    if (marker_ == Marker::kAssignment) tracked.is_assigned = true;
    Values leaves;
    std::optional<VariableType> type = variable_type_of(value, leaves);
    if (!type) {
      tracked.has_hidden_value = true;
      return;
    }
    if (marker_ != Marker::kScope && marker_ != Marker::kStatement) add_values(*type, leaves);
    std::vector<SourceVariable>& all = state_.builder.variables();
    const auto known = std::ranges::find_if(tracked.variables,
                                            [&](size_t index) { return all[index].type == *type; });
    if (known != tracked.variables.end()) return variables_.push_back(static_cast<int64_t>(*known));
    variables_.push_back(static_cast<int64_t>(tracked.variables.emplace_back(all.size())));
    all.push_back({std::string(name), here.call, std::move(*type), here.position.line, argument});
  }

  void insert() {
    state_.builder.insert(Draft(spec_of(marker_))
                              .set("call", uint64_t{state_.frames.origin().call})
                              .set("variables", std::move(variables_))
                              .set("values", std::move(values_)));
  }

 private:
  void add_values(const VariableType& type, const Values& leaves) {
    std::vector<const DType*> dtypes;
    add_dtypes(type, dtypes);
    // Arguments are the caller's work, so the callee's code begins with its first statement.
    state_.frames.at(marker_ == Marker::kEntry ? state_.frames.caller() : Origin(), [&] {
      for (size_t index = 0; index < leaves.size(); ++index)
        values_.push_back(
            to_tile(state_.builder, leaves[index], dtypes[index], shape_of(leaves[index])).id);
      return true;
    });
  }

  Expansion& state_;
  Marker marker_;
  std::vector<int64_t> variables_;
  ValueIds values_;
};

void mark_variable(Expansion& state, Marker marker, std::string_view name, const Value& value) {
  MarkerDraft draft(state, marker);
  draft.add(name, value);
  draft.insert();
}

void mark_all_variables(Expansion& state, Marker marker) {
  MarkerDraft draft(state, marker);
  state.step(state.active->scope->variables.size());
  for (const auto& [name, value] : state.active->scope->variables) draft.add(name, value);
  draft.insert();
}

Home home_of(const SourceVariable& variable, const TrackedName& tracked, const Program& program) {
  const auto namesake =
      std::ranges::find(program.parameters, variable.name, &KernelParameter::name);
  if (variable.call == 0 && namesake != program.parameters.end()) {
    const bool is_itself = variable.argument != 0 && !namesake->is_artificial &&
                           variable.type.kind == VariableType::Kind::kTile;
    return is_itself && !tracked.is_assigned ? Home::kKernelParameter : Home::kBlock;
  }
  return tracked.variables.size() == 1 && !tracked.has_hidden_value ? Home::kFunction
                                                                    : Home::kBlock;
}

/// A variable with one type has been given its value on each path already.
void drop_needless_merges(tileir::Block& block, const Program& program) {
  std::erase_if(block.operations, [&](const tileir::Operation& operation) {
    return marker_of(*operation.spec) == Marker::kMerge &&
           std::ranges::all_of(variables_of(operation), [&](int64_t index) {
             return program.variables[index].is_only_type;
           });
  });
  for (tileir::Operation& operation : block.operations) {
    for (tileir::Region& region : operation.regions) drop_needless_merges(region.front(), program);
  }
}

}  // namespace

void set_variable(Expansion& state, std::string_view name, const Value& value) {
  state.active->scope->variables[name] = value;
  if (keeps_track(state)) mark_variable(state, Marker::kAssignment, name, value);
}

void mark_entry(Expansion& state, const ast::Function& function) {
  if (!keeps_track(state)) return;
  MarkerDraft draft(state, Marker::kEntry);
  std::map<std::string_view, Value> others = state.active->scope->variables;
  uint32_t argument = 0;
  for (const Node* node : function.parameters) {
    const std::string& name = node->get<ast::Parameter>().name;
    draft.add(name, others.extract(name).mapped(), ++argument);
  }
  for (const auto& [name, value] : others) draft.add(name, value);
  draft.insert();
}

void mark_statement(Expansion& state, const Node& statement) {
  const auto* alone = statement.kind == NodeKind::kExpr ? statement.as<ast::Wrapper>() : nullptr;
  // A docstring does nothing, and the line of a `def` is that of the calls of its function.
  if (!keeps_track(state) || statement.kind == NodeKind::kFunctionDef ||
      (alone != nullptr && alone->value->kind == NodeKind::kConstant))
    return;
  mark_all_variables(state, Marker::kStatement);
  if (state.builder.variable_use() == VariableUse::kTrace)
    mark_all_variables(state, Marker::kValues);
}

void mark_merge(Expansion& state, const Names& names) {
  if (!keeps_track(state) || names.empty()) return;
  for (const std::string_view name : names)
    mark_variable(state, Marker::kMerge, name, state.active->scope->variables[name]);
  mark_all_variables(state, Marker::kScope);
}

void settle_variables(const Expansion& state, Program& program) {
  for (const auto& [key, tracked] : state.tracked_names) {
    for (const size_t index : tracked.variables) {
      SourceVariable& variable = program.variables[index];
      variable.home = home_of(variable, tracked, program);
      variable.is_only_type = tracked.variables.size() == 1;
    }
  }
  if (!state.tracked_names.empty()) drop_needless_merges(program.kernel().body, program);
}

}  // namespace plumbline::compiler
