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
    for (const size_t key : matcher.keys_of(operation.chain))
      operations_[key].push_back(&operation);
  }
}

std::vector<Instruction> PromisedOrigins::of(const ManifestEntry& entry,
                                             const ChainPattern& pattern) {
  std::vector<Instruction> promised;
  if (earlier_ != nullptr) {
    for (const Instruction* operation : operations_[PatternMatcher::key_of(pattern)]) {
      if (selects_operation(entry, *operation, *earlier_) &&
          matcher_.matches(pattern, operation->chain))
        promised.push_back(*operation);
    }
  } else if (const Chain* chain =
                 capabilities(function_).optimised ? chain_from(pattern) : nullptr) {
    promised.push_back({.chain = chain, .kind = entry.kind, .op = entry.op});
  }
  return promised;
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
