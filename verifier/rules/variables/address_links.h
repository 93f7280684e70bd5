#pragma once

#include <cstdint>
#include <vector>

#include "rules/rule.h"

namespace plumbline::rules {

/// Says whether an address of a cubin is where a label of its PTX went.
class AddressLinks {
 public:
  /// Without links to the earlier stage, every address fits.
  explicit AddressLinks(const FunctionSubject& subject);

  bool fits(uint64_t label_line, uint64_t address) const;
  bool fits(Range lines, Range addresses) const {
    return fits(lines.begin, addresses.begin) && fits(lines.end, addresses.end);
  }

 private:
  struct Piece {
    uint64_t address;
    uint64_t line;
  };

  /// By rising address.
  std::vector<Piece> pieces_;
};

}  // namespace plumbline::rules
