// Faults in variables and their types.

#include <algorithm>
#include <set>

#include "limitations/distortion.h"
#include "model/availability.h"
#include "ptx/operands.h"
#include "readers/ptx/ptx_code.h"
#include "rules/variables/address_links.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::string_view kInDepot = "[%SP+";

/// The same variable at the stage before, or null.
const Variable* earlier_variable_of(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (finding.earlier_variable != nullptr) return finding.earlier_variable;
  const std::vector<VariablePair>& pairs = evidence.subject.variables->pairs;
  const auto found = std::ranges::find(pairs, finding.variable, &VariablePair::later);
  return found != pairs.end() ? found->earlier : nullptr;
}

bool stands_before_line_zero(const Function& ptx, uint64_t label) {
  const auto* code = code_as<PtxCode>(ptx);
  const uint64_t next = instructions_before(ptx, label);
  return code != nullptr && next < ptx.instructions.size() && !ptx.instructions[next].has_line();
}

/// Each end of the range is right, or has the address of the label before it, which stands before
/// line 0.
bool takes_address_of_lost_label(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const Function& ptx = *evidence.subject.earlier;
  const Variable& old = *finding.earlier_variable;
  const Location* entry = finding.location;
  const Range lines = entry != nullptr
                          ? old.locations[entry - finding.variable->locations.data()].range
                          : ptx.debug.scopes[old.scope.value_or(0)].hull();
  const Range addresses =
      entry != nullptr
          ? entry->range
          : evidence.subject.function.debug.scopes[finding.variable->scope.value_or(0)].hull();
  const std::vector<ptx::Label>& labels = code_as<PtxCode>(ptx)->function().labels;
  const rules::AddressLinks links(evidence.subject);
  const auto is_explained = [&](uint64_t line, uint64_t address) {
    if (links.fits(line, address)) return true;
    const auto own = std::ranges::lower_bound(labels, line, {}, &ptx::Label::text_line);
    return own != labels.begin() && stands_before_line_zero(ptx, std::prev(own)->text_line) &&
           links.fits(std::prev(own)->text_line, address);
  };
  // A scope that has lost one end has no range at all.
  if (addresses == Range())
    return stands_before_line_zero(ptx, lines.begin) || stands_before_line_zero(ptx, lines.end);
  return is_explained(lines.begin, addresses.begin) && is_explained(lines.end, addresses.end);
}

bool has_label_astray(const Function& ptx, Range range) {
  const std::vector<ptx::Label>& labels = code_as<PtxCode>(ptx)->function().labels;
  return std::ranges::any_of(std::array{range.begin, range.end}, [&](uint64_t line) {
    const auto own = std::ranges::lower_bound(labels, line, {}, &ptx::Label::text_line);
    return stands_before_line_zero(ptx, line) ||
           (own != labels.begin() && stands_before_line_zero(ptx, std::prev(own)->text_line));
  });
}

bool label_lost_before_line_zero(const Evidence& evidence) {
  if (const Discrepancy* seen = evidence.finding.discrepancy) {
    return evidence.subject.has(Need::kPtx) &&
           std::ranges::any_of(seen->disputed, [&](Range range) {
             return has_label_astray(*evidence.subject.lineage->ptx(), range);
           });
  }
  if (evidence.finding.is_about_range) return takes_address_of_lost_label(evidence);
  const Variable* now = evidence.finding.variable;
  if (now == nullptr || evidence.subject.variables == nullptr || !now->has_list) return false;
  const Variable* old =
      evidence.subject.has(Need::kPtx) && evidence.subject.earlier->debug.has_bare_rows
          ? earlier_variable_of(evidence)
          : nullptr;
  const auto lost_labels = [&](size_t index) {
    if (old == nullptr || index >= old->locations.size()) return 0;
    const Range range = old->locations[index].range;
    const Function& ptx = *evidence.subject.earlier;
    return (stands_before_line_zero(ptx, range.begin) ? 1 : 0) +
           (stands_before_line_zero(ptx, range.end) ? 1 : 0);
  };
  const size_t count = now->locations.size();
  if (evidence.finding.earlier_variable != nullptr) {
    // Two null addresses end the list.
    return lost_labels(count) == 2 &&
           (count == 0 || evidence.finding.location == &old->locations[count]);
  }
  for (size_t index = 0; index < count; ++index) {
    const Location& entry = now->locations[index];
    if (entry.is_stray && (!entry.has_null_address || (old != nullptr && lost_labels(index) == 0)))
      return false;
  }
  return evidence.finding.location != nullptr && evidence.finding.location->is_stray;
}

bool has_two_offsets(const Evidence& evidence) {
  const Member* member = evidence.finding.member;
  if (const Discrepancy* seen = evidence.finding.discrepancy;
      seen != nullptr && !seen->path.empty())
    member = seen->path.back().second;
  return member != nullptr && member->has_two_offsets;
}

bool is_bare_number(const Evidence& evidence) {
  const Location* location = evidence.finding.location;
  return location != nullptr && location->storage.kind == Storage::Kind::kBareNumber;
}

bool parameter_is_zero(const Evidence& evidence) {
  const Variable* parameter = evidence.finding.variable;
  const auto* code = code_as<PtxCode>(evidence.subject.function);
  if (parameter == nullptr || code == nullptr) return false;
  const Discrepancy* seen = evidence.finding.discrepancy;
  if (seen != nullptr && (!seen->shows_zero || parameter->argument == 0)) return false;
  return std::ranges::any_of(parameter->locations, [&](const Location& one) {
    if (seen != nullptr && &one != seen->location) return false;
    const auto* origin = code->registers().origin(one.storage.name);
    return origin != nullptr && origin->source.find_first_not_of("0fd") == std::string_view::npos &&
           origin->source.starts_with('0') &&
           origin->source.find_first_of("fd", 2) == std::string_view::npos;
  });
}

bool entry_runs_on(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (finding.discrepancy != nullptr) return finding.discrepancy->has_jumped_in;
  return finding.variable != nullptr && finding.variable->has_list && finding.location != nullptr;
}

bool described_by_values(const Evidence& evidence) {
  const Variable* old = evidence.finding.earlier_variable;
  if (const Discrepancy* seen = evidence.finding.discrepancy;
      seen != nullptr && seen->variable == nullptr && evidence.subject.earlier != nullptr) {
    const std::vector<Variable>& all = evidence.subject.earlier->debug.variables;
    const auto found = std::ranges::find(all, seen->name, &Variable::name);
    if (found != all.end()) old = &*found;
  }
  return old != nullptr && old->has_list && !evidence.subject.earlier->debug.has_bare_rows;
}

bool is_boolean_local(const Evidence& evidence) {
  const Variable* variable = evidence.finding.variable;
  const DebugType* type = variable != nullptr ? stripped(variable->type) : nullptr;
  return type != nullptr && type->encoding == Encoding::kBoolean && variable->argument == 0;
}

/// The parameters that are copied to the depot, at places where no variable lies.
size_t parameters_in_undescribed_slots(const Function& function, const PtxCode& code) {
  const auto is_described = [&](std::string_view address) {
    const auto offset =
        number_in<int64_t>(address.substr(kInDepot.size(), address.size() - kInDepot.size() - 1));
    return std::ranges::any_of(function.debug.variables, [&](const Variable& variable) {
      const Storage* storage = variable.storage_at(function.begin);
      return storage != nullptr && storage->kind == Storage::Kind::kFrame &&
             static_cast<uint64_t>(offset.value_or(0)) - static_cast<uint64_t>(storage->offset) <
                 size_of(variable.type);
    });
  };
  std::set<std::string_view> parameters;
  for (const ptx::Instruction& store : code.function().instructions) {
    if (!store.mnemonic->is(ptx::Role::kStore) || !store.operands.starts_with(kInDepot)) continue;
    const std::vector<ptx::Operand> operands = ptx::parse_operands(store.operands);
    const auto* origin = code.registers().origin(operands.back().text);
    if (origin == nullptr || operands.front().text.size() <= kInDepot.size() ||
        is_described(operands.front().text))
      continue;
    const ptx::Instruction& load = code.function().instructions[origin->at];
    if (load.mnemonic->space == ptx::Space::kParam && load.block == 0 &&
        load.operands.find('+') == std::string_view::npos)
      parameters.insert(load.operands);
  }
  return parameters.size();
}

bool parameter_in_undescribed_slot(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const auto* code = code_as<PtxCode>(function);
  return code != nullptr &&
         function.debug.parameters().size() + parameters_in_undescribed_slots(function, *code) >=
             code->function().parameters.size();
}

/// The statics of a device function are the ones that it loses.
bool only_statics_of_functions_undescribed(const Artifact& artifact) {
  return std::ranges::all_of(undescribed_shared_symbols(artifact), [&](const Storage* symbol) {
    return symbol->name.starts_with("_ZZ") &&
           std::ranges::none_of(artifact.functions, [&](const Function& function) {
             return function.is_kernel && function.code->mentions(symbol->name);
           });
  });
}

bool is_without_padding(const DebugType* type) {
  for (int level = 0; type != nullptr && type->kind == DebugType::Kind::kArray && level < 8;
       ++level)
    type = type->target;
  if (type == nullptr || type->kind != DebugType::Kind::kStruct) return false;
  uint64_t end = 0;
  uint64_t alignment = 1;
  bool is_misaligned = false;
  for (const Member& member : type->members) {
    if (member.type == nullptr || member.bit_offset != end * 8) return false;
    is_misaligned = is_misaligned || end % member.type->alignment != 0;
    alignment = std::max(alignment, member.type->alignment);
    end += size_of(member.type);
  }
  return end == size_of(type) && (is_misaligned || end % alignment != 0);
}

/// Whether padding would put it elsewhere.
bool is_displaced(const DebugType& holder, const Member& member) {
  return std::any_of(holder.members.data(), &member + 1, [](const Member& one) {
    return one.bit_offset.value_or(0) / 8 % one.type->alignment != 0;
  });
}

bool lacks_padding(const Evidence& evidence) {
  const Discrepancy* seen = evidence.finding.discrepancy;
  if (seen == nullptr) return is_without_padding(evidence.finding.type);
  return std::ranges::any_of(seen->path, [](const auto& step) {
    return step.second != nullptr && is_without_padding(step.first) &&
           is_displaced(*step.first, *step.second);
  });
}

bool union_in_slot_of_one_member(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const DebugType* type = finding.variable != nullptr ? finding.variable->type : nullptr;
  if (type == nullptr || finding.location == nullptr) return false;
  return std::ranges::any_of(type->members, [&](const Member& member) {
    const std::optional<uint64_t> slot = finding.location->storage.capacity;
    // A variant has as much room before it, for the discriminator.
    return member.role == Member::Role::kVariant
               ? slot == 2 * size_of(member.type)
               : type->kind == DebugType::Kind::kUnion && slot == size_of(member.type);
  });
}

bool is_integer_of_numba_as_float(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const DebugType* type = finding.member != nullptr ? finding.member->type : finding.type;
  if (type != nullptr && type->target != nullptr) type = type->target;
  constexpr auto kNames =
      std::to_array<std::string_view>({"datetime64", "timedelta64", "Enum<", "IntEnum<"});
  return type != nullptr && type->is_float() &&
         std::ranges::any_of(kNames,
                             [&](std::string_view name) { return type->name.starts_with(name); });
}

bool is_temporary_of_numba(const Evidence& evidence) {
  const Variable* variable = evidence.finding.variable;
  constexpr auto kSlots = std::to_array<std::string_view>({"quot", "rem", "exp", "ret", "selfptr"});
  return variable != nullptr && std::ranges::count(kSlots, variable->name) != 0;
}

bool struct_parameter_through_register(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  return finding.variable != nullptr && finding.variable->argument != 0 &&
         finding.location != nullptr &&
         finding.location->storage.kind == Storage::Kind::kIndirect &&
         finding.variable->address_class == AddressClass::kRegister;
}

bool struct_parameter_without_location(const Evidence& evidence) {
  const Variable* variable = evidence.finding.variable;
  const DebugType* type = variable != nullptr ? stripped(variable->type) : nullptr;
  return type != nullptr && variable->argument != 0 && variable->locations.empty() &&
         (type->kind == DebugType::Kind::kStruct || type->kind == DebugType::Kind::kUnion);
}

constexpr auto kVariablePredicates = std::to_array<Predicate>({
    {.name = "label-before-line-zero",
     .description = "an address of a location list is 0; with the PTX, the label stands before "
                    "code of line 0, or the next label has its address",
     .holds = label_lost_before_line_zero},
    {.name = "bit-and-byte-offset",
     .description = "a bit-field has both kinds of offset",
     .holds = has_two_offsets},
    {.name = "number-without-stack-value",
     .description = "the location is just a number",
     .holds = is_bare_number},
    {.name = "parameter-is-zero",
     .description = "a register of the parameter holds 0",
     .holds = parameter_is_zero},
    {.name = "entry-runs-on",
     .description =
         "an entry of a location list that starts above a jump's target is in force there",
     .holds = entry_runs_on},
    {.name = "described-by-values",
     .description = "the LLVM IR describes the variable by values, and not by a slot",
     .holds = described_by_values},
    {.name = "boolean-local",
     .description = "the variable is a local of a boolean type",
     .holds = is_boolean_local},
    {.name = "parameter-in-undescribed-slot",
     .description = "each parameter that is not described is copied to a place in the frame where "
                    "no variable lies",
     .holds = parameter_in_undescribed_slot},
    {.name = "shared-in-device-function",
     .description = "each undescribed symbol of shared memory is declared in a function, and no "
                    "kernel names it",
     .holds_for_artifact = only_statics_of_functions_undescribed},
    {.name = "members-without-padding",
     .description = "each member of the struct starts where the one before ends, and the struct "
                    "ends with the last",
     .holds = lacks_padding},
    {.name = "union-in-slot-of-one-member",
     .description =
         "the storage of a union or a variant part has room for just one of its smaller members",
     .holds = union_in_slot_of_one_member},
    {.name = "time-or-enum-as-float",
     .description = "the type is a time or a member of an enumeration, and is described as a float",
     .holds = is_integer_of_numba_as_float},
    {.name = "temporary-of-numba",
     .description = "the variable is called quot, rem, exp, ret or selfptr",
     .holds = is_temporary_of_numba},
    {.name = "struct-parameter-through-register",
     .description =
         "a parameter lies at the address in a register, and has the class of a register",
     .holds = struct_parameter_through_register},
    {.name = "struct-parameter-without-location",
     .description = "a parameter that is a struct or a union has no location",
     .holds = struct_parameter_without_location},
});

}  // namespace

std::span<const Predicate> predicates_on_variables() {
  return kVariablePredicates;
}

}  // namespace plumbline
