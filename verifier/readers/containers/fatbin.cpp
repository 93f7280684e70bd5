#include "readers/containers/fatbin.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <array>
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

/// The kind of an entry that holds others.
constexpr uint16_t kConcatenation = 0x100;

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
    case 0x80:
      return FatbinEntry::Kind::kTileIr;
    default:
      return FatbinEntry::Kind::kUnknown;
  }
}

void describe(const EntryHeader& header, FatbinEntry& entry) {
  entry.kind = kind_of(header.kind);
  entry.sm_number = header.sm_number;
  entry.arch = fmt::format("sm_{}", header.sm_number);
  if ((header.flags & kSpecificArch) != 0) entry.arch += 'a';
  if ((header.flags & kFamilyArch) != 0) entry.arch += 'f';
}

/// An inner header has the image's offset in place of its own size. It ends after its name and its
/// options, each with a NUL, at a multiple of 8.
uint64_t size_of_inner(const EntryHeader& header, ByteCursor start) {
  uint64_t end = sizeof header;
  if (header.name_size != 0)
    end = std::max(end, uint64_t{header.name_offset} + header.name_size + 1);
  if (header.options_offset != 0) {
    start.take(header.options_offset);
    const auto [offset, size] = start.fixed<std::array<uint32_t, 2>>();
    end = std::max({end, start.offset(), uint64_t{offset} + size + 1});
  }
  return (end + 7) / 8 * 8;
}

/// `table` is a count, its own size, and a header for each image.
void read_parts(ByteCursor table, FatbinEntry whole, Fatbin& fatbin) {
  const uint32_t count = table.fixed<std::array<uint32_t, 2>>().front();
  std::string_view rest = table.take_rest();
  for (uint32_t index = 0; index < count; ++index) {
    ByteCursor in(rest);
    const auto header = ByteCursor(rest).fixed<EntryHeader>();
    in.take(size_of_inner(header, in));
    rest = in.take_rest();
    describe(header, whole);
    whole.part = {header.header_size, header.header_size + header.padded_size};
    fatbin.push_back(whole);
  }
}

void read_entry(ByteCursor& in, Fatbin& fatbin) {
  const auto header = in.fixed<EntryHeader>();
  if (header.header_size < sizeof header) fail("an entry's header is damaged");
  const std::string_view extension = in.take(header.header_size - sizeof header);
  FatbinEntry entry{.flags = header.flags,
                    .payload = in.take(header.padded_size),
                    .uncompressed_size = header.uncompressed_size};
  if (header.compressed_size != 0) entry.payload = entry.payload.substr(0, header.compressed_size);
  if (header.kind == kConcatenation) return read_parts(ByteCursor(extension), entry, fatbin);
  describe(header, entry);
  fatbin.push_back(std::move(entry));
}

std::string_view part_in(std::string_view whole, const std::optional<Range>& part) {
  if (!part) return whole;
  ByteCursor in(whole);
  in.take(part->begin);
  return in.take(part->end - part->begin);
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
  if ((flags & (kLz4Block | kZstdFrame)) == 0) return part_in(payload, part);
  const size_t size = unpacked_size();
  buffer = Buffer(new char[size]);
  const size_t unpacked = (flags & kZstdFrame) != 0
                              ? ZSTD_decompress(buffer.get(), size, payload.data(), payload.size())
                              : static_cast<size_t>(LZ4_decompress_safe(
                                    payload.data(), buffer.get(), static_cast<int>(payload.size()),
                                    static_cast<int>(size)));
  if (unpacked != size) fail("the compressed image is damaged");
  return part_in({buffer.get(), size}, part);
}

bool is_fatbin(std::string_view bytes) {
  return bytes.starts_with(kMagic);
}

std::string_view find_fatbin(std::string_view bytes) {
  for (size_t at = 0; (at = bytes.find(kMagic, at)) != std::string_view::npos; ++at) {
    const std::string_view rest = bytes.substr(at);
    if (rest.size() < sizeof(FatbinHeader)) break;
    const auto header = ByteCursor(rest).fixed<FatbinHeader>();
    if (header.header_size == sizeof header && header.entries_size <= rest.size() - sizeof header)
      return rest.substr(0, sizeof header + header.entries_size);
  }
  return {};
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
      read_entry(entries, fatbin);
    }
    start += in.offset();
  }
  return fatbins;
}

}  // namespace plumbline::containers
