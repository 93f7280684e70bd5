#include "toolchain/assembly_cache.h"

#include <filesystem>
#include <utility>
#include <vector>

#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "toolchain/cache.h"
#include "toolchain/cache_entry.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kUsualMebibytes = 1024;

uint32_t usual_cache_limit() {
  const std::optional<std::string> text = environment_variable("PLUMBLINE_CACHE_LIMIT");
  if (!text) return kUsualMebibytes;
  const std::optional<uint32_t> mebibytes = number_in<uint32_t>(*text);
  if (!mebibytes) fail("PLUMBLINE_CACHE_LIMIT: \"{}\" is not a whole number of MiB", *text);
  return *mebibytes;
}

}  // namespace

AssemblyCache::AssemblyCache(CacheOptions options)
    : options_(std::move(options)),
      byte_limit_(kMebibyte * (options_.limit ? *options_.limit : usual_cache_limit())) {
  if (byte_limit_ == 0) return;
  std::string& folder = options_.folder;
  if (folder.empty()) folder = environment_variable("PLUMBLINE_CACHE").value_or("");
  is_folder_usual_ = folder.empty();
  try {
    if (is_folder_usual_) folder = fs::path(cache_directory()).parent_path() / "assemblies";
    create_folder(folder);
  } catch (const Error& error) {
    if (!is_folder_usual_) fail("cannot make the cache: {}", error.what());
    byte_limit_ = 0;
  }
}

Assembly AssemblyCache::assemble_bytecode(const Toolchain& toolchain, const std::string& bytes,
                                          const AssemblyRequest& request) const {
  std::vector<std::string> flags = request.tileiras_flags();
  if (request.keeps_ptx) flags.emplace_back("with its PTX");
  return get(toolchain, flags, {&bytes, 1},
             [&] { return toolchain.assemble_bytecode(bytes, request); });
}

Assembly AssemblyCache::assemble_ptx(const Toolchain& toolchain, std::span<const std::string> texts,
                                     const AssemblyRequest& request) const {
  return get(toolchain, request.ptxas_flags(), texts,
             [&] { return toolchain.assemble_ptx(texts, request); });
}

Assembly AssemblyCache::get(const Toolchain& toolchain, std::span<const std::string> flags,
                            std::span<const std::string> inputs,
                            const std::function<Assembly()>& assemble) const {
  if (byte_limit_ == 0) return assemble();
  const std::string how = toolchain.identity() + '\n' + join(flags, "\n");
  std::vector<std::string_view> key = {kCacheLayout, how};
  key.insert(key.end(), inputs.begin(), inputs.end());
  const std::string path = path_under(options_.folder, digest_of(key));
  if (std::optional<Assembly> kept = load(path)) return std::move(*kept);
  Assembly assembly = assemble();
  if (assembly.cubin) store(path, encode_entry(assembly));
  return assembly;
}

std::optional<Assembly> AssemblyCache::load(const std::string& path) const {
  std::optional<Assembly> kept;
  try {
    kept = decode_entry(MappedFile(path, kBinaryFileLimit).bytes());
  } catch (const Error&) {
    return std::nullopt;  // It was never made, or another run has just evicted it.
  }
  if (!kept && options_.remark)
    options_.remark(path + ": the cache entry is damaged, and is made again");
  std::error_code is_read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), is_read_only);
  return kept;
}

void AssemblyCache::store(const std::string& path, std::string_view entry) const {
  if (entry.size() > byte_limit_) return;
  try {
    replace_file(path, entry);
  } catch (const Error&) {
    if (is_folder_usual_) return;
    throw;
  }
  const std::scoped_lock lock(mutex_);
  if (bytes_kept_ && *bytes_kept_ + entry.size() <= byte_limit_) {
    *bytes_kept_ += entry.size();
  } else {
    bytes_kept_ = evict_entries(options_.folder, byte_limit_);
  }
}

}  // namespace plumbline
