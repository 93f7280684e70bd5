#include "readers/cubin/operation_map.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "tileir/operations.h"

namespace plumbline::cubin {
namespace {

constexpr std::string_view kOperationMapSection = ".nv.tileir.debug_line";

/// Empty for a line that holds no operation.
std::string_view operation_on(std::string_view line) {
  line = trim(line);
  if (line.starts_with('%')) line.remove_prefix(std::min(line.find(" = "), line.size() - 1) + 1);
  if (line.starts_with("= ")) line.remove_prefix(2);
  return line.substr(0, line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"));
}

}  // namespace

bool is_counted_in_operation_map(std::string_view operation) {
  return operation != "yield" && operation != "continue";
}

OperationMap::OperationMap(const ElfImage& image, LocationPool& pool)
    : table_(within(kOperationMapSection,
                    [&] { return read_line_table(image.bytes_of(kOperationMapSection), pool); })) {
  for (const auto& [offset, files] : table_.files) {
    for (const SourcePath* file : files) {
      const std::string_view name = base_name(file->text);
      if (name.starts_with(".nv.tileir.debug_txt.") && !listings_.contains(file)) {
        listings_[file] = parse_listing(image.bytes_of(name));
      }
    }
  }
}

OperationMap::Listing OperationMap::parse_listing(std::string_view text) {
  Listing listing;
  uint32_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::string_view name = operation_on(line);
    if (name == "entry") {
      listing[number] = {};
    } else if (!listing.empty() && !name.empty() && name != "global" &&
               is_counted_in_operation_map(name)) {
      const tileir::OperationSpec* known = tileir::find_operation(name);
      Entry& entry = listing.rbegin()->second;
      entry.names.emplace_back(known != nullptr ? known->name : name);
      entry.lines.push_back(number);
    }
  }
  return listing;
}

std::optional<uint32_t> OperationMap::operation_at(const LineState& state,
                                                   Function& function) const {
  const auto listing = listings_.find(state.file);
  if (listing == listings_.end()) return std::nullopt;
  const auto after = listing->second.upper_bound(state.line);
  if (after == listing->second.begin()) return std::nullopt;
  const Entry& entry = std::prev(after)->second;
  if (function.mapped_operations.empty()) function.mapped_operations = entry.names;
  const auto line = std::ranges::lower_bound(entry.lines, state.line);
  const auto index = static_cast<uint32_t>(line - entry.lines.begin());
  if (line == entry.lines.end() || *line != state.line ||
      index >= function.mapped_operations.size()) {
    return std::nullopt;
  }
  return index;
}

}  // namespace plumbline::cubin
