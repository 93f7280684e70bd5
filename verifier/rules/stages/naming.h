#pragma once

#include <cstddef>
#include <vector>

#include "rules/legal_chains.h"

/// Whether the functions that a chain names are those that the earlier stage has at its positions.
namespace plumbline {

/// Whether `claimed` is the function `truth`, in this call or another.
bool is_same_function(const LegalChains& legal_chains, const Subprogram* claimed,
                      const Subprogram& truth);

struct Naming {
  /// Legal chains with the positions of the claimed one.
  LegalChains::Chains candidates;
  /// The frames, from the innermost, that name a function which no candidate has there.
  std::vector<size_t> wrong_frames;
  /// Whether one candidate has the linkage names of all the other frames together.
  bool is_one_call = false;
};

Naming judge_names(const LegalChains& legal_chains, const Chain& claimed,
                   LegalChains::Chains candidates);

/// For an instruction's chain, or a scope's. An unrolled loop has many calls at one position, so
/// the candidates are just those with its name, if one of these is right.
Naming judge_names(const LegalChains& legal_chains, const Chain& claimed);

/// A scope as a chain: the callee, at no particular line, then its call path.
Chain chain_of(const Scope& scope);

}  // namespace plumbline
