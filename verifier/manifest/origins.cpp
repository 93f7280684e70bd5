#include "manifest/origins.h"

#include <algorithm>

#include "manifest/selection.h"
#include "support/text.h"

namespace plumbline {

PromisedOrigins::PromisedOrigins(const Function& function, const Function* earlier,
                                 const PatternMatcher& matcher, LocationPool& scratch)
    : function_(function), earlier_(earlier), matcher_(matcher), scratch_(scratch) {
  if (earlier == nullptr) {
    for (const Chain* chain : distinct_chains(function)) {
      for (const Frame* frame : frames_of(chain)) add_once(files_, frame->file);
    }
    return;
  }
  for (const Instruction& operation : earlier->instructions) {
    if (operation.chain == nullptr) continue;
    for (const Chain& chain : chains_of(operation)) {
      for (const size_t key : matcher.keys_of(&chain)) {
        std::vector<const Instruction*>& alike = operations_[key];
        if (alike.empty() || alike.back() != &operation) alike.push_back(&operation);
      }
    }
  }
}

std::vector<Instruction> PromisedOrigins::of(const ManifestEntry& entry,
                                             const ChainPattern& pattern) {
  std::vector<Instruction> promised;
  if (earlier_ != nullptr) {
    for (const Instruction* operation : operations_[PatternMatcher::key_of(pattern)]) {
      const auto is_promised = [&](const Chain& chain) {
        return matcher_.matches(pattern, &chain);
      };
      if (selects_operation(entry, *operation, *earlier_) &&
          std::ranges::any_of(chains_of(*operation), is_promised))
        promised.push_back(*operation);
    }
  } else if (const Chain* chain =
                 capabilities(function_).optimised ? chain_from(pattern) : nullptr) {
    promised.push_back({.chain = chain, .kind = entry.kind, .op = entry.op});
  }
  return promised;
}

/// In full mode the row of an effect lacks the callers that a promise names.
std::vector<Chain> PromisedOrigins::chains_of(const Instruction& operation) const {
  std::vector<Chain> chains = {*operation.chain};
  if (earlier_->debug.has_bare_rows && effect_of(operation.kind) != InstructionKind::kOther)
    std::ranges::copy(possible_chains(*earlier_, operation), std::back_inserter(chains));
  return chains;
}

/// Null unless every frame has a line, and a file that the function names.
const Chain* PromisedOrigins::chain_from(const ChainPattern& pattern) {
  const Chain* chain = nullptr;
  for (size_t left = pattern.size(); left > 0; --left) {
    const FramePattern& frame = pattern[left - 1];
    const auto file = std::ranges::find_if(files_, [&](const SourcePath* one) {
      return frame.file && share_trailing_components(*frame.file, one->normal);
    });
    if (file == files_.end() || !frame.line) return nullptr;
    const Subprogram* named = scratch_.subprogram({frame.subprogram.value_or("")});
    chain = scratch_.chain({named, *file, *frame.line}, chain);
  }
  return chain;
}

}  // namespace plumbline
