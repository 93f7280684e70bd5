#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "toolchain/toolchain.h"

/// The files of the assembly cache. Each is named by a digest of its key, and starts with a digest
/// of its content.
namespace plumbline {

/// Part of every key. Change it with an entry's form.
inline constexpr std::string_view kCacheLayout = "3";

std::string encode_entry(const Assembly& assembly);
/// Nothing if the entry is damaged.
std::optional<Assembly> decode_entry(std::string_view stored);

/// If the entries in `folder` take more than `byte_limit`, removes those that were used longest
/// ago, and no other file. Gives the size of those that stay.
uint64_t evict_entries(const std::string& folder, uint64_t byte_limit);

}  // namespace plumbline
