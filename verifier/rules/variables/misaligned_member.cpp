#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "model/compare_types.h"
#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// Whether `#pragma pack` with some number puts a member there, after one that ends at `end`.
bool is_packed_after(uint64_t end, uint64_t offset) {
  return std::ranges::any_of(std::array<uint64_t, 4>{1, 2, 4, 8}, [&](uint64_t pack) {
    return offset <= (end + pack - 1) / pack * pack;
  });
}

void check_misaligned_member(const FunctionSubject& subject, Findings& findings) {
  if (is_compiled_from_python(subject.function)) return;
  for (const auto& [type, variable] : subject.variables->types) {
    uint64_t end = 0;
    for (const Member& member : type->members) {
      if (member.type == nullptr || !member.bit_offset) continue;
      const uint64_t offset = *member.bit_offset / 8;
      if (member.bit_size == 0U && offset % member.type->alignment != 0 &&
          !is_packed_after(end, offset)) {
        findings.push_back(
            {.message = fmt::format(
                 "{} of {} is at byte {}, after a hole, though its type is aligned to {}",
                 quoted_name(member), abbreviate(full_name(type), 80), offset,
                 counted(member.type->alignment, "byte")),
             .variable = variable,
             .type = type,
             .member = &member});
      }
      end = std::max(end, offset + size_of(member.type));
    }
  }
}

}  // namespace

extern constexpr Rule kMisalignedMember = {
    .id = "misaligned-member",
    .severity = Severity::kWarning,
    .summary = "A member is aligned for its type, unless its struct is packed.",
    .explanation =
        "DWARF does not say that a struct is packed, so a member that follows the one before it as "
        "closely as some `#pragma pack` would put it passes. One that stands after a hole and is "
        "still misaligned has most likely the wrong offset. An unnamed bit-field can leave such a "
        "hole too, so this is a warning. With LLVM IR, type-mismatch knows the true offset.",
    .needs = Need::kVariables,
    .judge_function = check_misaligned_member,
};

}  // namespace plumbline::rules
