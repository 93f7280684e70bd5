#pragma once

#include <string_view>

#include "expand/expansion.h"

/// Operators on any value. These run the methods of the program's own classes, and leave other
/// values to operators.h.
namespace plumbline::compiler {

/// A boolean Number, or a run-time scalar.
Value test_truth(Expansion& state, const Value& value);
Value apply_unary(Expansion& state, std::string_view symbol, const Value& operand);
Value apply_binary(Expansion& state, std::string_view symbol, const Value& left,
                   const Value& right);
Value compare_objects(Expansion& state, std::string_view symbol, const Value& left,
                      const Value& right);

}  // namespace plumbline::compiler
