#include "readers/containers/cache_file.h"

#include <memory>
#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/SHA1.h>

#include "model/chain.h"
#include "readers/containers/fatbin.h"
#include "readers/containers/host_file.h"
#include "support/byte_cursor.h"

namespace plumbline::containers {
namespace {

constexpr size_t kSha1Digits = 40;
constexpr std::string_view kCupyNames{
    "\x93"
    "CUPYNE\0",
    8};

llvm::ArrayRef<uint8_t> array_of(std::string_view bytes) {
  return llvm::arrayRefFromStringRef(bytes);
}

bool starts_with_sha1(std::string_view bytes) {
  return bytes.size() >= kSha1Digits &&
         bytes.substr(0, kSha1Digits).find_first_not_of("0123456789abcdef") ==
             std::string_view::npos;
}

CacheFile open_cupy(std::string_view bytes) {
  const std::string_view payload = bytes.substr(kSha1Digits);
  if (llvm::toHex(llvm::SHA1::hash(array_of(payload)), true) != bytes.substr(0, kSha1Digits))
    return {"CuPy", {}, true};
  ByteCursor in(payload);
  if (payload.starts_with(kCupyNames)) {
    in.take(kCupyNames.size());
    for (auto names = in.fixed<uint32_t>(); names > 0; --names) in.take(in.fixed<uint32_t>());
  }
  const std::string_view image = payload.substr(in.offset());
  if (!is_elf(image)) return {"CuPy", image};
  // CuPy takes a cubin for a C string, and leaves out its last byte.
  const auto whole = std::make_shared<const std::string>(std::string(image) + '\0');
  return {"CuPy", *whole, false, whole};
}

/// MLIR bytecode, which has the fatbin as a string, and then its CRC-32.
CacheFile open_cute(std::string_view bytes) {
  const std::string_view module = bytes.substr(0, bytes.size() - sizeof(uint32_t));
  if (llvm::crc32(array_of(module)) != ByteCursor(bytes.substr(module.size())).fixed<uint32_t>())
    return {"CuTe DSL", {}, true};
  return {"CuTe DSL", find_fatbin(module)};
}

}  // namespace

std::optional<CacheFile> open_cache_file(std::string_view path, std::string_view bytes) {
  if (base_name(path).starts_with("cute_dsl_") && bytes.starts_with("ML\xEFR"))
    return open_cute(bytes);
  const bool is_named_so = path.ends_with(".cubin") || path.ends_with(".ltoir");
  if (is_named_so && starts_with_sha1(bytes)) return open_cupy(bytes);
  return std::nullopt;
}

}  // namespace plumbline::containers
