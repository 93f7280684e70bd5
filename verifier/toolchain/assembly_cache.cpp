#include "toolchain/assembly_cache.h"

#include <array>
#include <filesystem>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/json_output.h"
#include "support/text.h"
#include "toolchain/cache.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

/// Part of every key. Change it with the flags or with an entry's form.
constexpr std::string_view kLayout = "2";
constexpr size_t kDigestSize = 64;

std::string encode(const Assembly& assembly) {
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

/// Nothing if the entry is damaged.
std::optional<Assembly> decode(std::string_view stored) {
  const std::string_view bytes = stored.substr(std::min(kDigestSize, stored.size()));
  if (!stored.starts_with(digest_of(std::array{bytes}))) return std::nullopt;
  const Json entry = Json::from_msgpack(bytes);
  Assembly assembly{
      .completion = {entry.at("exit_code").get<int>(), entry.at("ending"), entry.at("output")}};
  if (entry.contains("cubin")) assembly.cubin = entry["cubin"];
  if (entry.contains("ptx")) assembly.ptx = entry["ptx"];
  return assembly;
}

}  // namespace

AssemblyCache::AssemblyCache(std::string folder) : folder_(std::move(folder)) {
  std::error_code failure;
  if (!folder_.empty()) fs::create_directories(folder_, failure);
  if (failure) fail("{}: cannot make the cache: {}", folder_, failure.message());
}

std::string AssemblyCache::usual_folder() {
  return fs::path(cache_directory()).parent_path() / "assemblies";
}

Assembly AssemblyCache::get(const Toolchain& toolchain, std::span<const std::string> inputs,
                            const AssemblyRequest& request,
                            const std::function<Assembly()>& assemble) const {
  if (folder_.empty()) return assemble();
  const std::string how =
      fmt::format("{}\n{} {} {} {}", toolchain.identity(), request.arch, to_string(request.mode),
                  request.optimisation_level.value_or(-1), request.keeps_ptx);
  std::vector<std::string_view> key = {kLayout, how};
  key.insert(key.end(), inputs.begin(), inputs.end());
  const std::string path = path_under(folder_, digest_of(key));
  if (fs::exists(path)) {
    if (std::optional<Assembly> kept = decode(MappedFile(path, kBinaryFileLimit).bytes()))
      return std::move(*kept);
    std::fputs(fmt::format("plumbline: note: {}: the cache entry is damaged, and is made again\n",
                           printable(path))
                   .c_str(),
               stderr);
  }
  Assembly assembly = assemble();
  if (assembly.cubin) replace_file(path, encode(assembly));
  return assembly;
}

}  // namespace plumbline
