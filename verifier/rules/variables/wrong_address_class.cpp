#include <fmt/core.h>

#include "readers/ptx/ptx_code.h"
#include "readers/ptx/ptx_symbols.h"
#include "rules/rule.h"
#include "rules/variables/code_parts.h"

namespace plumbline::rules {
namespace {

/// A global address is its own generic address, and a pointer with no class is generic.
bool reads_alike(AddressClass left, AddressClass right) {
  const auto is_generic = [](AddressClass one) {
    return one == AddressClass::kNone || one == AddressClass::kGlobal ||
           one == AddressClass::kGeneric;
  };
  return left == right || (is_generic(left) && is_generic(right));
}

/// The class of the address that a register of PTX holds, if a `cvta` has made it.
std::optional<AddressClass> class_held_by(const PtxCode& code, const Storage& storage) {
  const auto* origin =
      storage.kind == Storage::Kind::kRegister ? code.registers().origin(storage.name) : nullptr;
  if (origin == nullptr) return std::nullopt;
  const ptx::Mnemonic& mnemonic = *code.function().instructions[origin->at].mnemonic;
  if (!mnemonic.text.starts_with("cvta.")) return std::nullopt;
  return mnemonic.text.starts_with("cvta.to.") ? address_class_of(mnemonic.space)
                                               : AddressClass::kGeneric;
}

void check_pointer(const CodePart& part, std::optional<AddressClass> held, Findings& findings) {
  const std::optional<AddressClass> stated = part.described->address_class;
  if (!stated || !held || held == AddressClass::kUnknown || reads_alike(*stated, *held)) return;
  findings.push_back(
      {.message = fmt::format("{} is a pointer of the class {}, but holds a {} address",
                              part.name(), to_string(*stated), to_string(*held)),
       .variable = part.variable,
       .location = part.location,
       .type = part.described,
       .member = part.member});
}

/// Empty if the variable's own class suits where it lies.
std::string misfit_of_class(const Variable& variable, const Storage& storage, bool needs_class) {
  const AddressClass stated = variable.address_class;
  if (storage.is_in_memory() && stated == AddressClass::kRegister) return "in memory";
  if (storage.kind == Storage::Kind::kRegister && stated > AddressClass::kRegister)
    return "in a register";
  if (storage.space == AddressClass::kNone || storage.space == AddressClass::kGeneric ||
      (stated == AddressClass::kNone && !needs_class) || reads_alike(stated, storage.space))
    return "";
  return fmt::format("in {} memory", to_string(storage.space));
}

void check_wrong_address_class(const FunctionSubject& subject, Findings& findings) {
  for (const CodePart& part : code_parts_of(subject)) {
    if (part.code != nullptr) check_pointer(part, part.code->address_class, findings);
  }
  const auto* code = code_as<PtxCode>(subject.function);
  for (const Variable* variable : subject.variables->all) {
    const DebugType* type = stripped(variable->type);
    const size_t before = findings.size();
    for (const Location& location : variable->locations) {
      if (findings.size() != before) break;
      if (code != nullptr && type != nullptr && type->is_pointer())
        check_pointer({variable, &location, type}, class_held_by(*code, location.storage),
                      findings);
      // The back end gives a variable of LLVM IR its class.
      const std::string misfit =
          misfit_of_class(*variable, location.storage, subject.function.debug.has_bare_rows);
      if (misfit.empty()) continue;
      findings.push_back(
          {.message = fmt::format("{} has the address class {}, but lies {}", describe(*variable),
                                  to_string(variable->address_class), misfit),
           .variable = variable,
           .location = &location});
    }
  }
}

}  // namespace

extern constexpr Rule kWrongAddressClass = {
    .id = "wrong-address-class",
    .severity = Severity::kError,
    .summary = "An address class names the memory that the address is in.",
    .explanation =
        "A debugger reads a pointer of the class shared as an offset in shared memory, so one that "
        "holds a generic address shows other data or none. Pointers are held to their `addrspace` "
        "in LLVM IR, and in PTX to the `cvta` that made them. A variable's own class is held to "
        "where it lies. Generic, global and no class at all read alike.",
    .needs = Need::kVariables,
    .judge_function = check_wrong_address_class,
};

}  // namespace plumbline::rules
