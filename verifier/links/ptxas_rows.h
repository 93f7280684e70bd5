#pragma once

#include <unordered_set>

#include "links/links.h"

namespace plumbline {

/// What every known ptxas makes of true locations: it writes a row only where the line number
/// changes, for an instruction and for each call above it.
class PtxasRows {
 public:
  /// The rows of a function, in their order.
  void add(const Chain* row);

  /// For an instruction under the last row that was added. A bare row has no callers to compare.
  RowFault compare(const Chain* seen, const Chain& truth, bool starts_row, bool is_bare) const;

 private:
  /// The rows that the very next one was inlined into.
  std::unordered_set<const Chain*> previous_rows_;
  const Chain* last_ = nullptr;
};

}  // namespace plumbline
