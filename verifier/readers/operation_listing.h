#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline {

/// From 13.4, tileiras prints its input into its PTX, and ptxas copies that into the cubin. Both
/// name an operation by its line there.
class OperationListing {
 public:
  /// One kernel's operations.
  struct Entry {
    std::vector<std::string> names;
    /// The line of each, rising.
    std::vector<uint32_t> lines;

    std::optional<uint32_t> index_of(uint32_t line) const;
  };

  explicit OperationListing(std::string_view text);

  /// Null above the first.
  const Entry* entry_at(uint32_t line) const;

 private:
  /// By the line of each heading.
  std::map<uint32_t, Entry> entries_;
};

/// The text leaves out some of these terminators, so a listing counts none.
bool is_listed(std::string_view operation);

}  // namespace plumbline
