#include "readers/containers/fatbin.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <climits>

#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline::containers {
namespace {

constexpr std::string_view kMagic = "\x50\xED\x55\xBA";

constexpr uint64_t kLz4Block = 0x2000;
constexpr uint64_t kZstdFrame = 0x8000;
constexpr uint64_t kSpecificArch = 0x100000;
constexpr uint64_t kFamilyArch = 0x200000;

constexpr size_t kImageLimit = 1024 * kMebibyte;

struct FatbinHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_size;
  uint64_t entries_size;
};

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t header_size;
  uint64_t padded_size;
  uint32_t compressed_size;
  uint32_t options_offset;
  uint32_t code_version;
  uint32_t sm_number;
  uint32_t name_offset;
  uint32_t name_size;
  uint64_t flags;
  uint64_t reserved;
  uint64_t uncompressed_size;
};

FatbinEntry::Kind kind_of(uint16_t number) {
  switch (number) {
    case 1:
      return FatbinEntry::Kind::kPtx;
    case 2:
      return FatbinEntry::Kind::kCubin;
    case 8:
      return FatbinEntry::Kind::kLtoIr;
    default:
      return FatbinEntry::Kind::kUnknown;
  }
}

FatbinEntry read_entry(ByteCursor& in) {
  const auto header = in.fixed<EntryHeader>();
  if (header.header_size < sizeof header) fail("an entry's header is damaged");
  in.take(header.header_size - sizeof header);
  FatbinEntry entry{.kind = kind_of(header.kind),
                    .arch = fmt::format("sm_{}", header.sm_number),
                    .sm_number = header.sm_number,
                    .flags = header.flags,
                    .payload = in.take(header.padded_size),
                    .uncompressed_size = header.uncompressed_size};
  if ((header.flags & kSpecificArch) != 0) entry.arch += 'a';
  if ((header.flags & kFamilyArch) != 0) entry.arch += 'f';
  if (header.compressed_size != 0) entry.payload = entry.payload.substr(0, header.compressed_size);
  return entry;
}

}  // namespace

uint64_t FatbinEntry::unpacked_size() const {
  if ((flags & (kLz4Block | kZstdFrame)) == 0) return payload.size();
  if (std::max<uint64_t>(uncompressed_size, payload.size()) > kImageLimit) {
    fail("the image is larger than the limit of {} MiB", kImageLimit / kMebibyte);
  }
  return uncompressed_size;
}

std::string_view FatbinEntry::unpack(Buffer& buffer) const {
  if ((flags & (kLz4Block | kZstdFrame)) == 0) return payload;
  const size_t size = unpacked_size();
  buffer = Buffer(new char[size]);
  const size_t unpacked = (flags & kZstdFrame) != 0
                              ? ZSTD_decompress(buffer.get(), size, payload.data(), payload.size())
                              : static_cast<size_t>(LZ4_decompress_safe(
                                    payload.data(), buffer.get(), static_cast<int>(payload.size()),
                                    static_cast<int>(size)));
  if (unpacked != size) fail("the compressed image is damaged");
  return {buffer.get(), size};
}

bool is_fatbin(std::string_view bytes) {
  return bytes.starts_with(kMagic);
}

std::vector<Fatbin> read_fatbins(std::string_view bytes) {
  std::vector<Fatbin> fatbins;
  // A linker may pad between them.
  for (size_t start = 0;
       (start = bytes.find_first_not_of('\0', start)) != std::string_view::npos;) {
    if (!is_fatbin(bytes.substr(start))) fail("there is no fatbin at offset {:#x}", start);
    ByteCursor in(bytes.substr(start));
    const auto header = in.fixed<FatbinHeader>();
    if (header.header_size < sizeof header) fail("a fatbin's header is damaged");
    in.take(header.header_size - sizeof header);
    Fatbin& fatbin = fatbins.emplace_back();
    for (ByteCursor entries(in.take(header.entries_size)); !entries.at_end();) {
      fatbin.push_back(read_entry(entries));
    }
    start += in.offset();
  }
  return fatbins;
}

}  // namespace plumbline::containers
