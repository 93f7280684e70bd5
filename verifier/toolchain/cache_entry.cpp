#include "toolchain/cache_entry.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

#include "support/digest.h"
#include "support/json_output.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestSize = 64;

struct EntryFile {
  fs::file_time_type last_use;
  uint64_t size;
  fs::path path;
};

bool is_digest(std::string_view text) {
  return text.size() == kDigestSize &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// The folder may be shared with another program that names its files by digests.
bool starts_as_entry(const fs::path& path) {
  constexpr std::string_view kFirstKey = "exit_code";
  // MessagePack has a byte for the map and one for the key's length.
  std::string head(kDigestSize + 2 + kFirstKey.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return is_digest(std::string_view(head).substr(0, kDigestSize)) && head.ends_with(kFirstKey);
}

std::vector<EntryFile> entries_in(const std::string& folder) {
  std::vector<EntryFile> entries;
  // Another run may remove any of them meanwhile.
  std::error_code is_gone;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, is_gone)) {
    if (!is_digest(file.path().filename().native())) continue;
    const uint64_t size = file.file_size(is_gone);
    if (!is_gone) entries.push_back({file.last_write_time(is_gone), size, file.path()});
  }
  return entries;
}

}  // namespace

std::string encode_entry(const Assembly& assembly) {
  const Completion& completion = assembly.completion;
  Json entry = {{"exit_code", completion.exit_code.value_or(0)},
                {"ending", completion.ending},
                {"output", completion.output}};
  if (assembly.cubin) entry["cubin"] = *assembly.cubin;
  if (assembly.ptx) entry["ptx"] = *assembly.ptx;
  std::string bytes;
  Json::to_msgpack(entry, bytes);
  return digest_of(std::array<std::string_view, 1>{bytes}) + bytes;
}

std::optional<Assembly> decode_entry(std::string_view stored) {
  const std::string_view bytes = stored.substr(std::min(kDigestSize, stored.size()));
  if (!stored.starts_with(digest_of(std::array{bytes}))) return std::nullopt;
  const Json entry = Json::from_msgpack(bytes);
  Assembly assembly{
      .completion = {entry.at("exit_code").get<int>(), entry.at("ending"), entry.at("output")}};
  if (entry.contains("cubin")) assembly.cubin = entry["cubin"];
  if (entry.contains("ptx")) assembly.ptx = entry["ptx"];
  return assembly;
}

uint64_t evict_entries(const std::string& folder, uint64_t byte_limit) {
  std::vector<EntryFile> entries = entries_in(folder);
  uint64_t total = 0;
  for (const EntryFile& entry : entries) total += entry.size;
  if (total <= byte_limit) return total;
  std::ranges::sort(entries, {}, &EntryFile::last_use);
  for (const EntryFile& entry : entries) {
    // A tenth is left free, so that the next entries need no new count.
    if (total <= byte_limit / 10 * 9) break;
    std::error_code is_gone;
    if (starts_as_entry(entry.path)) fs::remove(entry.path, is_gone);
    total -= entry.size;
  }
  return total;
}

}  // namespace plumbline
