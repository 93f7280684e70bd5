#include <algorithm>
#include <array>
#include <optional>

#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// What the name of a base type says of it.
struct NamedScalar {
  /// Nothing for an integer of either sign.
  std::optional<Encoding> encoding;
  /// In bits; 0 if the name does not say.
  uint64_t bits = 0;
};

struct ScalarStem {
  std::string_view stem;
  std::optional<Encoding> encoding;
  bool needs_bits = true;
};

/// LLVM calls an integer of either sign `i32`, and front ends pass that on.
constexpr auto kScalarStems = std::to_array<ScalarStem>({{"int", Encoding::kSigned, false},
                                                         {"long", Encoding::kSigned, false},
                                                         {"long long", Encoding::kSigned, false},
                                                         {"short", Encoding::kSigned, false},
                                                         {"signed char", Encoding::kSigned, false},
                                                         {"isize", Encoding::kSigned, false},
                                                         {"uint", Encoding::kUnsigned, false},
                                                         {"usize", Encoding::kUnsigned, false},
                                                         {"u", Encoding::kUnsigned},
                                                         {"i", std::nullopt},
                                                         {"float", Encoding::kFloat, false},
                                                         {"double", Encoding::kFloat, false},
                                                         {"f", Encoding::kFloat},
                                                         {"bool", Encoding::kBoolean, false}});

std::optional<NamedScalar> scalar_named(std::string_view name) {
  if (name.starts_with("unsigned")) return NamedScalar{Encoding::kUnsigned};
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  const uint64_t bits = number_in<uint64_t>(name.substr(digits)).value_or(0);
  const auto* known = std::ranges::find(kScalarStems, name.substr(0, digits), &ScalarStem::stem);
  if (known == kScalarStems.end() || (known->needs_bits && bits < 8)) return std::nullopt;
  return NamedScalar{known->encoding, bits};
}

/// Empty if the base type is what the name says.
std::string conflict_with_name(const DebugType& type, std::string_view name) {
  const Encoding encoding = type.encoding.value_or(Encoding::kOther);
  const std::optional<NamedScalar> named = scalar_named(name);
  if (!named) return "";
  Encoding plain = is_signed(encoding) ? Encoding::kSigned : encoding;
  if (is_unsigned(encoding)) plain = Encoding::kUnsigned;
  if (named->encoding ? plain != named->encoding : !is_signed(plain) && !is_unsigned(plain))
    return fmt::format("the encoding {}", to_string(encoding));
  return named->bits >= 8 && named->bits != size_of(&type) * 8 ? counted(size_of(&type), "byte")
                                                               : "";
}

/// numba-cuda names a uniform tuple after its elements: `UniTuple(int64 x 2)`.
std::string_view element_named_by(const DebugType& array) {
  constexpr std::string_view kStart = "UniTuple(";
  if (!array.name.starts_with(kStart) || array.target == nullptr || !array.target->encoding)
    return "";
  return std::string_view(array.name).substr(0, array.name.find(" x ")).substr(kStart.size());
}

void check_wrong_encoding(const FunctionSubject& subject, Findings& findings) {
  for (const auto& [type, variable] : subject.variables->types) {
    const std::string_view element = element_named_by(*type);
    if (!type->encoding && element.empty()) continue;
    const std::string conflict = type->encoding ? conflict_with_name(*type, type->name)
                                                : conflict_with_name(*type->target, element);
    if (conflict.empty()) continue;
    findings.push_back(
        {.message = fmt::format("{} {} has {}", type->encoding ? "the type" : "each element of",
                                abbreviate(type->name, 80), conflict),
         .variable = variable,
         .type = type});
  }
}

}  // namespace

extern constexpr Rule kWrongEncoding = {
    .id = "wrong-encoding",
    .severity = Severity::kError,
    .summary = "A base type has the encoding and the size that its name states.",
    .explanation =
        "A debugger prints by the encoding, so an `int64` that is unsigned shows -5 as a huge "
        "number, and an `i8` that is boolean shows any byte as true. The names of C++, Rust and "
        "NumPy are known, and the elements of numba-cuda's uniform tuples. LLVM's `i32` may have "
        "either sign, as may `char`. Other names are held to the code by type-mismatch and "
        "sign-mismatch.",
    .needs = Need::kVariables,
    .judge_function = check_wrong_encoding,
};

}  // namespace plumbline::rules
