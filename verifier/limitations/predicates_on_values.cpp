// Faults that a run shows.

#include <algorithm>

#include "limitations/distortion.h"
#include "readers/ptx/ptx_code.h"

namespace plumbline {
namespace {

template <bool Discrepancy::* Circumstance>
bool run_shows(const Evidence& evidence) {
  return evidence.finding.discrepancy != nullptr && evidence.finding.discrepancy->*Circumstance;
}

bool is_missing_boolean(const Evidence& evidence) {
  return run_shows<&Discrepancy::expects_boolean>(evidence) && evidence.finding.variable == nullptr;
}

bool is_boolean_in_later_selection(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const auto* code = code_as<PtxCode>(evidence.subject.function);
  if (!run_shows<&Discrepancy::shows_unwritten>(evidence) || finding.location == nullptr ||
      code == nullptr)
    return false;
  const DebugType* type = stripped(finding.variable->type);
  const auto* origin = code->registers().origin(finding.location->storage.name);
  return type != nullptr && type->encoding == Encoding::kBoolean && origin != nullptr &&
         code->function().instructions[origin->at].mnemonic->text.starts_with("selp.");
}

bool is_narrow_integer_through_register(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const DebugType* type = finding.location != nullptr ? stripped(finding.variable->type) : nullptr;
  if (type == nullptr || !type->encoding || !is_signed(*type->encoding)) return false;
  const Storage& storage = finding.location->storage;
  return storage.kind == Storage::Kind::kIndirect && storage.offset == 0 &&
         size_of(type) < storage.capacity.value_or(8) &&
         finding.variable->address_class <= AddressClass::kRegister;
}

constexpr auto kValuePredicates = std::to_array<Predicate>({
    {.name = "value-is-stale",
     .description =
         "a register or a constant still has what the variable rightly showed at an earlier stop",
     .holds = run_shows<&Discrepancy::is_stale>},
    {.name = "slot-is-cleared",
     .description = "the variable lies in the frame, and each of its bytes is 0",
     .holds = run_shows<&Discrepancy::is_cleared>},
    {.name = "stop-is-late",
     .description = "the cubin has no code for the start of the line, and has the location or the "
                    "scope that the PTX has further on",
     .holds = run_shows<&Discrepancy::stops_late>},
    {.name = "boolean-missing",
     .description = "no variable of the function has the name, and the trace expects a boolean",
     .holds = is_missing_boolean},
    {.name = "boolean-in-later-selection",
     .description = "a boolean lies in the result of a selp that has not run yet",
     .holds = is_boolean_in_later_selection},
    {.name = "narrow-integer-through-register",
     .description =
         "a signed integer lies at the address in a wider register, and has no class of memory",
     .holds = is_narrow_integer_through_register},
});

}  // namespace

std::span<const Predicate> predicates_on_values() {
  return kValuePredicates;
}

}  // namespace plumbline
