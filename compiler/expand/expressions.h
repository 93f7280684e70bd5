#pragma once

#include <span>

#include "expand/expansion.h"

namespace plumbline::compiler {

Value evaluate(Expansion& state, const Node& node);
/// None for null.
Value evaluate_or_none(Expansion& state, const Node* node);
/// For its effects alone, so its value need not be usable.
void evaluate_and_drop(Expansion& state, const Node& node);
/// Spreads each starred one.
Values evaluate_items(Expansion& state, std::span<const Node* const> nodes);
/// The node's truth: a boolean Number, or a run-time scalar.
Value condition(Expansion& state, const Node& node);

/// Evaluates an expression of `file` as host code that sees `outer`.
Value evaluate_on_host(Expansion& state, const SourceFile& file, Scope& outer,
                       const Node& expression);

}  // namespace plumbline::compiler
