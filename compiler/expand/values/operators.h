#pragma once

#include <string_view>

#include "expand/operations/builder.h"

/// Python's operators on any value. Numbers and tiles go on to arithmetic.h.
namespace plumbline::compiler {

Value apply_operator(Builder& builder, std::string_view symbol, const Value& left,
                     const Value& right);
/// `symbol` may be "is", "is not", "in" or "not in" too.
Value compare(Builder& builder, std::string_view symbol, const Value& left, const Value& right);

/// A boolean Number, or a run-time scalar.
Value truth_of(Builder& builder, const Value& value);
/// Nothing if only the run can tell. `truth` is from `truth_of`.
std::optional<bool> known_truth(const Value& truth);

/// What iterating over `iterable` at compile time gives.
Values items_of(const Value& iterable);

}  // namespace plumbline::compiler
