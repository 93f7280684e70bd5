#pragma once

#include <map>

#include "readers/cubin/elf_image.h"
#include "readers/cubin/line_table.h"
#include "readers/operation_listing.h"

namespace plumbline::cubin {

/// A line program from addresses into the listing of tileiras's input.
class OperationMap {
 public:
  OperationMap(const ElfImage& image, LocationPool& pool);

  const LineTable& table() const { return table_; }

  /// The kernel that a state of `table()` points into, or null.
  const OperationListing::Entry* entry_at(const LineState& state) const;

 private:
  LineTable table_;
  std::map<const SourcePath*, OperationListing> listings_;
};

}  // namespace plumbline::cubin
