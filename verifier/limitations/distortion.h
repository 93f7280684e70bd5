#pragma once

#include <algorithm>

#include "limitations/predicates.h"

/// What the predicates share: a fault is told as the way in which it distorts a true location.
namespace plumbline {

/// A location as the cubin has it.
struct Sighting {
  Chain chain;
  const Site* site = nullptr;
  /// A full-mode row, which says nothing of its callers.
  bool is_row = false;
};

/// Whether the fault would turn the location of `origin` into `seen`.
using Distortion = bool (*)(const Evidence&, const Sighting& seen, const Site& origin);

/// Every site at fault must be a distorted origin. An absent chain needs one such site instead.
template <Distortion IsDistorted>
bool shows(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const auto is_explained = [&](const Sighting& seen) {
    return std::ranges::any_of(finding.origins, [&](const Site& origin) {
      return origin.chain != nullptr && IsDistorted(evidence, seen, origin);
    });
  };
  if (finding.is_absence()) {
    return std::ranges::any_of(finding.instead, [&](const SiteChain& other) {
      return is_explained({other.chain, other.site});
    });
  }
  const bool is_row = evidence.subject.function.has_bare_rows;
  return finding.actual && !finding.sites.empty() &&
         std::ranges::all_of(finding.sites, [&](const Site* site) {
           return is_explained({*finding.actual, site, is_row});
         });
}

/// Whether `seen` is `whole` less only frames that have their caller's line number.
bool omits_only_same_line_frames(const Chain* seen, const Chain* whole);

/// Whether `seen` is one of the offsets after `origin`, and that is one of the operations.
bool is_line_of_assembly(const Evidence& evidence, const Frame& seen, const Site& origin);

std::span<const Predicate> predicates_on_lines();
std::span<const Predicate> predicates_on_callers();
std::span<const Predicate> predicates_on_names();

}  // namespace plumbline
