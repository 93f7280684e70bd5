#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/chain.h"

namespace plumbline::cubin {

/// The functions that inlined rows name, by the offsets of their linkage names in `.debug_str`.
class InlinedNames {
 public:
  explicit InlinedNames(std::string_view strings) : strings_(strings) {}

  /// Demangles the whole table before the rows are known, for a thread that would else wait for
  /// them. It changes no result.
  void read_ahead();

  Subprogram subprogram_at(uint64_t offset) const;

 private:
  struct Name {
    uint64_t offset = 0;
    std::string in_source;
  };

  std::string_view strings_;
  /// By rising offset.
  std::vector<Name> known_;
};

}  // namespace plumbline::cubin
