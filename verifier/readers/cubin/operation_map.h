#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"
#include "readers/cubin/line_program.h"

namespace plumbline::cubin {

/// From 13.4, tileiras embeds its input as text, and a line program from addresses into that.
class OperationMap {
 public:
  OperationMap(const ElfImage& image, LocationPool& pool);

  const LineTable& table() const { return table_; }

  /// The operation that a state of `table()` points at, as an index into the function's
  /// `mapped_operations`, which the first such call fills.
  std::optional<uint32_t> operation_at(const LineState& state, Function& function) const;

 private:
  struct Entry {
    std::vector<std::string> names;
    /// The line of each, rising.
    std::vector<uint32_t> lines;
  };
  /// By the line of each entry's heading.
  using Listing = std::map<uint32_t, Entry>;

  static Listing parse_listing(std::string_view text);

  LineTable table_;
  std::map<const SourcePath*, Listing> listings_;
};

/// The text leaves out some of these terminators, so the map counts none.
bool is_counted_in_operation_map(std::string_view operation);

}  // namespace plumbline::cubin
