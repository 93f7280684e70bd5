#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// Empty if the expression is sound.
std::string fault_of_expression(const Variable& variable, const Storage& storage) {
  if (storage.kind == Storage::Kind::kMalformed) return "cannot be read: " + storage.name;
  if (storage.kind == Storage::Kind::kBareNumber)
    return "is a number with no DW_OP_stack_value, so it is read as an address";
  const bool is_narrow =
      storage.capacity && storage.capacity < 8U &&
      (storage.capacity < 4U || variable.address_class <= AddressClass::kRegister);
  if (storage.kind == Storage::Kind::kIndirect && is_narrow) {
    return fmt::format("takes a register of {} as an address",
                       counted(storage.capacity.value_or(0), "byte"));
  }
  return "";
}

void check_malformed_location(const FunctionSubject& subject, Findings& findings) {
  for (const Variable* variable : subject.variables->all) {
    std::string last;
    for (const Location& location : variable->locations) {
      if (location.storage.kind == Storage::Kind::kNotUnderstood) {
        subject.omissions->push_back({Gap::kExpressionUnknown, "where some variables lie",
                                      "their locations have " + location.storage.name});
      }
      std::string fault = fault_of_expression(*variable, location.storage);
      if (fault.empty() || fault == last) continue;
      findings.push_back(
          {.message = fmt::format("the location of {} {}", describe(*variable), fault),
           .variable = variable,
           .location = &location});
      last = std::move(fault);
    }
  }
}

}  // namespace

extern constexpr Rule kMalformedLocation = {
    .id = "malformed-location",
    .severity = Severity::kError,
    .summary = "A location expression is well formed, and means a place or a value.",
    .explanation =
        "Its operands are whole, and nothing follows a register. A constant needs "
        "`DW_OP_stack_value`, and `DW_OP_bregx` a register that can hold an address; otherwise a "
        "debugger says that it cannot access memory. An expression that computes a value, or has "
        "pieces, is checked only for its form, and is a gap.",
    .needs = Need::kVariables,
    .judge_function = check_malformed_location,
};

}  // namespace plumbline::rules
