#include "rules/variables/address_links.h"

#include <algorithm>

namespace plumbline::rules {

AddressLinks::AddressLinks(const FunctionSubject& subject) {
  if (!subject.has(Need::kPtx) || subject.lineage->to_ptx() == nullptr ||
      subject.lineage->ptx() != subject.earlier)
    return;
  for (const Link& link : subject.lineage->to_ptx()->all) {
    const Instruction& origin = link.origins.front();
    // ptxas moves copies about, and counts what it adds after a label as the branch before it.
    if (link.is_exact && !origin.op.starts_with("mov.") && !origin.op.starts_with("bra") &&
        (pieces_.empty() || pieces_.back().line != origin.begin))
      pieces_.push_back({link.range.begin, origin.begin});
  }
}

bool AddressLinks::fits(uint64_t label_line, uint64_t address) const {
  const auto after = std::ranges::lower_bound(pieces_, address, {}, &Piece::address);
  // One instruction may be on the wrong side, since ptxas merges neighbours.
  const bool is_early =
      pieces_.end() - after >= 2 && std::max(after[0].line, after[1].line) < label_line;
  const bool is_late =
      after - pieces_.begin() >= 2 && std::min(after[-1].line, after[-2].line) >= label_line;
  return !is_early && !is_late;
}

}  // namespace plumbline::rules
