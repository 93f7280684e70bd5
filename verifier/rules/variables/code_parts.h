#pragma once

#include <vector>

#include "rules/rule.h"

namespace plumbline::rules {

/// A part of a variable's debug type, beside the type of LLVM IR that the code has at that place.
struct CodePart {
  const Variable* variable = nullptr;
  const Location* location = nullptr;
  /// Without typedefs and qualifiers.
  const DebugType* described = nullptr;
  /// Null if nothing in the code's type starts where the member does.
  const DebugType* code = nullptr;
  /// The innermost member on the way to it, and the struct that has that. Null for none.
  const Member* member = nullptr;
  const DebugType* holder = nullptr;

  bool is_whole() const { return described == stripped(variable->type); }
  /// `"f1" of Pair`, or `"total"`.
  std::string name() const;
};

/// Each pair of types once. An optimiser gives values other types, so its output has only slots
/// and globals here.
std::vector<CodePart> code_parts_of(const FunctionSubject& subject);

}  // namespace plumbline::rules
