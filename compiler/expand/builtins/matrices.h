#pragma once

#include "expand/builtins/call.h"

/// Matrix products.
namespace plumbline::compiler {

/// `left @ right`.
Value matrix_product(Builder& builder, const Value& left, const Value& right);

namespace builtin {

Value matmul(Call& call);
Value mma(Call& call);
Value mma_scaled(Call& call);

}  // namespace builtin
}  // namespace plumbline::compiler
