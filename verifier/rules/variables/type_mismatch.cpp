#include <fmt/core.h>

#include "model/compare_types.h"
#include "rules/rule.h"
#include "rules/variables/code_parts.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

bool is_scalar(const DebugType& type) {
  return type.is_pointer() || type.kind == DebugType::Kind::kEnum ||
         (type.encoding && type.encoding != Encoding::kComplex);
}

/// Empty if they agree.
std::string mismatch_of(const CodePart& part, bool is_optimised) {
  if (part.code == nullptr) {
    return fmt::format("is at {}, where the code has no field",
                       offset_text(part.member->bit_offset.value_or(0)));
  }
  const DebugType& described = *part.described;
  const uint64_t size = size_of(&described);
  const uint64_t room = size_of(part.code);
  const bool are_scalars = is_scalar(described) && is_scalar(*part.code);
  // An optimiser may merge slots, and an empty struct has one byte or none.
  if ((part.is_whole() || are_scalars) && described.data_bits != 0 &&
      (is_optimised ? size > room : size != room))
    return fmt::format("has {}, but the code keeps it in {}", counted(size, "byte"), room);
  // Floats of 8 and 16 bits often travel as integers.
  if (!are_scalars || described.is_float() == part.code->is_float() || size <= 2) return "";
  return described.is_float() ? "is described as a float, but the code keeps none there"
                              : "is described as no float, but the code keeps one there";
}

void check_type_mismatch(const FunctionSubject& subject, Findings& findings) {
  for (const CodePart& part : code_parts_of(subject)) {
    const std::string mismatch = mismatch_of(part, subject.variables->is_optimised);
    if (mismatch.empty()) continue;
    findings.push_back({.message = part.name() + " " + mismatch,
                        .variable = part.variable,
                        .location = part.location,
                        .type = part.holder != nullptr ? part.holder : part.described,
                        .member = part.member});
  }
}

}  // namespace

extern constexpr Rule kTypeMismatch = {
    .id = "type-mismatch",
    .severity = Severity::kError,
    .summary =
        "In LLVM IR, a debug type fits the type of the slot, global or value that it describes.",
    .explanation =
        "The two have one size, each member starts where a field does, and what is described as a "
        "float is one. This knows a packed struct from one whose padding was forgotten. An array "
        "of bytes may hold anything of its size, as it does for Rust. In optimised IR only slots "
        "and globals are compared.",
    .needs = Need::kVariables,
    .judge_function = check_type_mismatch,
};

}  // namespace plumbline::rules
