#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ptx/module.h"

namespace plumbline::ptx {

struct Operand {
  enum class Kind : uint8_t {
    /// A register, a variable, a label or a function, with any suffix: `%tid.x`.
    kName,
    kNumber,
    /// An expression's parts are its terms: `%rd1+8`, `%p|%q`, `!%p`, `-1`.
    kExpression,
    /// In `[]`, `{}` and `()`. Their parts are what commas divide.
    kAddress,
    kVector,
    kList,
  };

  Kind kind = Kind::kExpression;
  std::string_view text;
  std::vector<Operand> parts;

  /// The names in the operand and in all its parts, without suffixes.
  std::vector<std::string_view> names() const;
};

/// It takes any text. Brackets deeper than any instruction has are passed over.
std::vector<Operand> parse_operands(std::string_view text);

/// Whether they have the same tokens, symbols and labels aside: those differ between two runs of
/// one compiler.
bool same_instruction(const Instruction& left, const Instruction& right);

/// Equal for those that are the same in that sense.
size_t hash_of(const Instruction& instruction);

}  // namespace plumbline::ptx
