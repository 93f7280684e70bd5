#pragma once

#include <algorithm>

#include "limitations/predicates.h"

/// What the predicates share: a fault is told as the way in which it distorts a true location.
namespace plumbline {

/// A location as the cubin has it.
struct Observation {
  Chain chain;
  const Instruction* instruction = nullptr;
  /// A full-mode row, which says nothing of its callers.
  bool is_row = false;
};

/// Whether the fault would turn the location of `origin` into `seen`.
using Distortion = bool (*)(const Evidence&, const Observation& seen, const Instruction& origin);

/// Like any_of, but outwards from where this test last succeeded. Findings come in the order of the
/// code, and so do their causes, so a large kernel with a fault on each line is not searched whole
/// for each.
template <typename Item, typename Test>
bool any_nearby(std::span<const Item> items, const Test& test) {
  if (items.size() == 1) return test(items.front());
  thread_local size_t last = 0;
  const size_t start = std::min(last, items.size());
  for (size_t step = 0; step < std::max(start, items.size() - start); ++step) {
    for (const size_t place : {start + step, start - step - 1}) {
      if (place >= items.size() || !test(items[place])) continue;
      last = place;
      return true;
    }
  }
  return false;
}

/// Whether the fault can happen to `origin` at all.
using Precondition = bool (*)(const Evidence&, const Instruction& origin);

inline bool any_origin(const Evidence& /*evidence*/, const Instruction& /*origin*/) {
  return true;
}

/// Whether `origin` is one of the operations that the entry names.
bool is_named_operation(const Evidence& evidence, const Instruction& origin);

/// Every instruction at fault must be a distorted origin. An absent chain needs one such
/// instruction instead, and so a search of the whole function. `MayDistort` and `KeepsLine` spare
/// most of that, and must follow from `IsDistorted`.
template <Distortion IsDistorted, Precondition MayDistort = any_origin, bool KeepsLine = false>
bool shows(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const auto is_explained = [&](const Observation& seen) {
    return any_nearby(finding.origins, [&](const Instruction& origin) {
      return origin.chain != nullptr && IsDistorted(evidence, seen, origin);
    });
  };
  if (finding.is_absence()) {
    return std::ranges::any_of(finding.origins, [&](const Instruction& origin) {
      if (origin.chain == nullptr || !MayDistort(evidence, origin)) return false;
      const uint32_t line = origin.chain->frame.line;
      return any_nearby(finding.instead, [&](const InstructionChain& other) {
        return (!KeepsLine || other.chain.frame.line == line) &&
               IsDistorted(evidence, {other.chain, other.instruction}, origin);
      });
    });
  }
  const bool is_row = evidence.subject.function.debug.has_bare_rows;
  return finding.actual && !finding.instructions.empty() &&
         std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
           return is_explained({*finding.actual, instruction, is_row});
         });
}

/// For a fault that leaves the innermost line number as it is.
template <Distortion IsDistorted>
bool shows_on_own_line(const Evidence& evidence) {
  return shows<IsDistorted, any_origin, true>(evidence);
}

/// Whether `seen` is `whole` less only frames that have their caller's line number.
bool omits_only_same_line_frames(const Chain* seen, const Chain* whole);

/// Whether `seen` is `whole` with frames missing, but not its last.
bool keeps_only_ends(const Chain* seen, const Chain* whole);

/// Only PTX shows this: ptxas writes no row for line 0.
bool follows_line_zero(const Function& function, const Instruction& instruction);

/// As strictly as the finding's rule compares names.
bool has_name_of(const Evidence& evidence, const Frame& seen, const Frame& truth);
/// Whether it is an inlined frame that tileiras 13.5 would name after the kernel, and is so named.
bool has_kernels_name(const Evidence& evidence, const Chain& seen, bool is_innermost);

/// Whether `seen` is one of the offsets after `origin`, and that is one of the operations.
bool is_line_of_assembly(const Evidence& evidence, const Frame& seen, const Instruction& origin);

std::span<const Predicate> predicates_on_lines();
std::span<const Predicate> predicates_on_callers();
std::span<const Predicate> predicates_on_names();
std::span<const Predicate> predicates_on_front_ends();
std::span<const Predicate> predicates_on_variables();
std::span<const Predicate> predicates_on_values();

}  // namespace plumbline
