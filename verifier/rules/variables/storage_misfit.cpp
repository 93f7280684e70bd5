#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// Empty if the storage is there and holds the variable.
std::string misfit_of_storage(const Variable& variable, const Storage& storage) {
  if (!storage.is_declared) return "which its function does not have";
  const DebugType* type = variable.type;
  if (type == nullptr || type->data_bits == 0 || storage.code_type != nullptr ||
      storage.kind == Storage::Kind::kIndirect || !storage.capacity)
    return "";
  const uint64_t size = size_of(type);
  const uint64_t room = *storage.capacity;
  if (storage.kind == Storage::Kind::kRegister)
    return size > room ? fmt::format("which holds {} of its {}", room, counted(size, "byte")) : "";
  const auto offset = static_cast<uint64_t>(storage.offset);
  if (offset <= room && size <= room - offset) return "";
  return fmt::format("where its {} do not fit in the {} that there are", counted(size, "byte"),
                     room);
}

void check_parameter_order(const FunctionSubject& subject, Findings& findings) {
  const Variable* before = nullptr;
  for (const Variable* parameter : subject.function.debug.parameters()) {
    if (parameter->locations.size() != 1 ||
        parameter->locations[0].storage.kind != Storage::Kind::kParameter)
      continue;
    if (before != nullptr &&
        before->locations[0].storage.offset >= parameter->locations[0].storage.offset) {
      findings.push_back(
          {.message = fmt::format("the parameter {} does not lie after {}, which comes before it",
                                  describe(*parameter), describe(*before)),
           .variable = parameter});
    }
    before = parameter;
  }
}

void check_storage_misfit(const FunctionSubject& subject, Findings& findings) {
  for (const Variable* variable : subject.variables->all) {
    for (const Location& location : variable->locations) {
      const std::string misfit = misfit_of_storage(*variable, location.storage);
      if (misfit.empty()) continue;
      findings.push_back(
          {.message = fmt::format("{} lies in {}, {}", describe(*variable),
                                  abbreviate(describe(location.storage), 80), misfit),
           .variable = variable,
           .location = &location});
      break;
    }
  }
  check_parameter_order(subject, findings);
}

}  // namespace

extern constexpr Rule kStorageMisfit = {
    .id = "storage-misfit",
    .severity = Severity::kError,
    .summary = "A variable's register, slot, parameter or symbol exists and is large enough.",
    .explanation =
        "A register is declared and as wide as the type, a slot lies in the frame, a symbol holds "
        "the whole variable, and parameters lie in their order. Otherwise a debugger reads a "
        "neighbour's bytes. A cubin tells the width only of the registers in its map. An empty "
        "struct needs no room.",
    .needs = Need::kVariables,
    .judge_function = check_storage_misfit,
};

}  // namespace plumbline::rules
