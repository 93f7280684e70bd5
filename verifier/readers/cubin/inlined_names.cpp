#include "readers/cubin/inlined_names.h"

#include <algorithm>

#include "readers/source_name.h"
#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::cubin {

void InlinedNames::read_ahead() {
  // A name is shorter than its symbol, unless that is made to grow. No row may need such a one.
  size_t bytes = 0;
  for (size_t at = 0, end = 0;
       bytes <= at && (end = strings_.find('\0', at)) != std::string_view::npos; at = end + 1) {
    const std::string_view symbol = strings_.substr(at, end - at);
    if (!symbol.starts_with("_Z")) continue;
    known_.push_back({at, source_name_of(symbol)});
    bytes += known_.back().in_source.size();
  }
}

Subprogram InlinedNames::subprogram_at(uint64_t offset) const {
  const std::string_view symbol = within(".debug_str", [&] { return string_at(strings_, offset); });
  const auto found = std::ranges::lower_bound(known_, offset, {}, &Name::offset);
  const bool is_known = found != known_.end() && found->offset == offset;
  return {is_known ? found->in_source : source_name_of(symbol), std::string(symbol)};
}

}  // namespace plumbline::cubin
