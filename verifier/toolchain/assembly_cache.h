#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "toolchain/toolchain.h"

namespace plumbline {

struct CacheOptions {
  /// Empty for `PLUMBLINE_CACHE`, or else `plumbline/assemblies` in the user's cache.
  std::string folder;
  /// In MiB, and 0 keeps nothing. Else `PLUMBLINE_CACHE_LIMIT`, or else 1024.
  std::optional<uint32_t> limit;
  /// Told of an entry that was damaged. May be empty.
  std::function<void(std::string_view)> remark;
};

/// Runs the assemblers, and keeps what they give: a file each, by the content, the flags and the
/// toolchain. A failure is not kept, since a full disk may have caused it. Safe for threads and for
/// concurrent runs.
class AssemblyCache {
 public:
  /// Throws Error if a folder that was asked for cannot be made. The usual one is only a
  /// convenience, so trouble with it never fails a run.
  explicit AssemblyCache(CacheOptions options);

  Assembly assemble_bytecode(const Toolchain& toolchain, const std::string& bytes,
                             const AssemblyRequest& request) const;
  Assembly assemble_ptx(const Toolchain& toolchain, std::span<const std::string> texts,
                        const AssemblyRequest& request) const;

 private:
  Assembly get(const Toolchain& toolchain, std::span<const std::string> flags,
               std::span<const std::string> inputs,
               const std::function<Assembly()>& assemble) const;
  std::optional<Assembly> load(const std::string& path) const;
  void store(const std::string& path, std::string_view entry) const;

  CacheOptions options_;
  bool is_folder_usual_ = false;
  uint64_t byte_limit_ = 0;
  mutable std::mutex mutex_;
  /// What the entries took at the last count, and what this run has added since.
  mutable std::optional<uint64_t> bytes_kept_;
};

}  // namespace plumbline
