#include "readers/operation_listing.h"

#include <algorithm>

#include "support/text.h"
#include "tileir/operations.h"

namespace plumbline {
namespace {

/// Empty for a line that holds no operation.
std::string_view operation_on(std::string_view line) {
  line = trim(line);
  if (line.starts_with('%')) line.remove_prefix(std::min(line.find(" = "), line.size() - 1) + 1);
  if (line.starts_with("= ")) line.remove_prefix(2);
  return line.substr(0, line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"));
}

}  // namespace

bool is_listed(std::string_view operation) {
  return operation != "yield" && operation != "continue";
}

std::optional<uint32_t> OperationListing::Entry::index_of(uint32_t line) const {
  const auto found = std::ranges::lower_bound(lines, line);
  if (found == lines.end() || *found != line) return std::nullopt;
  return static_cast<uint32_t>(found - lines.begin());
}

OperationListing::OperationListing(std::string_view text) {
  uint32_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view name = operation_on(line);
    if (name == "entry") {
      entries_[number] = {};
    } else if (!entries_.empty() && !name.empty() && name != "global" && is_listed(name)) {
      const tileir::OperationSpec* known = tileir::find_operation(name);
      Entry& entry = entries_.rbegin()->second;
      entry.names.emplace_back(known != nullptr ? known->name : name);
      entry.lines.push_back(number);
    }
  }
}

const OperationListing::Entry* OperationListing::entry_at(uint32_t line) const {
  const auto after = entries_.upper_bound(line);
  return after != entries_.begin() ? &std::prev(after)->second : nullptr;
}

}  // namespace plumbline
