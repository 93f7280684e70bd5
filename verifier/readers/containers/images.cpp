#include "readers/containers/images.h"

#include <algorithm>
#include <array>

#include "readers/containers/cache_file.h"
#include "readers/containers/host_file.h"
#include "readers/cubin/identity.h"
#include "readers/llvm_ir/llvm_ir_reader.h"
#include "readers/ptx/ptx_reader.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "tileir/reader.h"

namespace plumbline::containers {
namespace {

constexpr uint64_t kUnpackedLimit = 32768 * kMebibyte;

constexpr int kArchiveDepthLimit = 8;
constexpr std::array<std::string_view, 3> kEntryNouns = {"PTX", "cubin", "Tile IR"};

/// A host's LLVM IR is in text too, and is not GPU code.
bool is_image(std::string_view bytes) {
  const std::string_view text = without_byte_order_mark(bytes);
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  return is_elf(bytes) || tileir::is_bytecode(bytes) || is_ptx(text) ||
         (is_llvm_ir(text) && (has("nvptx") || has(" ptx_kernel ") || has("!nvvm")));
}

constexpr size_t kElfTypeOffset = 16;
constexpr char kRelocatableType = 1;

/// An object for the host's link-time optimiser, bitcode, LTO IR, or what a thin archive lists.
bool hides_gpu_code(std::string_view bytes) {
  const auto has = [&](std::string_view word) {
    return bytes.find(word) != std::string_view::npos;
  };
  if (bytes.starts_with("\xED\x43\x4E\x7F") || bytes.starts_with("!<thin>\n")) return true;
  if (bytes.starts_with("BC\xC0\xDE")) return has("__cudaRegister") || has("nvptx");
  const bool is_object =
      is_elf(bytes) && bytes.size() > kElfTypeOffset && bytes[kElfTypeOffset] == kRelocatableType;
  return is_object && ((has(".gnu.lto_") && has("__cudaRegister")) || has(".llvm.offloading"));
}

class Lister {
 public:
  explicit Lister(const std::vector<std::string>& archs) : wanted_(archs) {}

  Listing list(const std::string& path, std::string_view bytes) && {
    if (const auto cached = within(path, [&] { return open_cache_file(path, bytes); })) {
      listing_.cache = cached->cache;
      listing_.is_stale = cached->is_stale;
      listing_.owner = cached->owner;
      bytes = cached->payload;
      if (content_of(bytes) == Content::kUnreadable) listing_.unread.emplace_back("LTO IR");
      if (bytes.empty() || !listing_.unread.empty()) return std::move(listing_);
    }
    if (!add_container(bytes, "", path, 0)) add_loose(bytes, "", path);
    if (is_host_elf(bytes) && fatbins_ == 0 && hides_gpu_code(bytes))
      listing_.unread.emplace_back("GPU code for the host's link-time optimiser");
    return std::move(listing_);
  }

 private:
  bool selects(const std::string& arch) {
    if (wanted_.empty()) return true;
    add_once(listing_.archs, arch);
    const bool is_wanted =
        std::ranges::any_of(wanted_, [&](const auto& one) { return arch_matches(arch, one); });
    listing_.has_other_archs = listing_.has_other_archs || !is_wanted;
    return is_wanted;
  }

  void add_loose(std::string_view bytes, const std::string& member, const std::string& place) {
    const auto arch = [&] { return cubin::architecture_of(cubin::ElfImage(bytes)); };
    if (wanted_.empty() || !is_elf(bytes) || selects(within(place, arch)))
      listing_.images.push_back({{.payload = bytes}, member, fatbins_, place});
  }

  void add_member(const Member& member, const std::string& prefix, const std::string& place,
                  int depth) {
    const std::string name = prefix + member.name;
    const size_t fatbins = fatbins_;
    const bool is_container = add_container(member.bytes, name + ", ", place, depth);
    if (!is_container && is_image(member.bytes)) {
      ++fatbins_;
      add_loose(member.bytes, name, place);
    } else if (fatbins == fatbins_ && hides_gpu_code(member.bytes)) {
      listing_.unread.push_back(fmt::format("the GPU code of the member {}", name));
    }
  }

  bool add_container(std::string_view bytes, const std::string& prefix, const std::string& place,
                     int depth) {
    if (is_archive(bytes)) {
      if (depth == kArchiveDepthLimit)
        fail("{}: archives nest deeper than the limit of {}", place, kArchiveDepthLimit);
      for (const Member& member : within(place, [&] { return archive_members(bytes); }))
        add_member(member, prefix, place + ": " + member.name, depth + 1);
    } else if (is_host_elf(bytes)) {
      for (const Member& section : within(place, [&] { return fatbin_sections(bytes); }))
        add_fatbins(section.bytes, prefix, place + ": " + section.name);
    } else if (is_fatbin(bytes)) {
      add_fatbins(bytes, prefix, place);
    } else {
      return false;
    }
    return true;
  }

  void add_fatbins(std::string_view bytes, const std::string& prefix, const std::string& place) {
    for (const Fatbin& fatbin : within(place, [&] { return read_fatbins(bytes); })) {
      ++fatbins_;
      for (const FatbinEntry& entry : fatbin) add_entry(entry, prefix, place);
    }
  }

  void add_entry(const FatbinEntry& entry, const std::string& prefix, const std::string& place) {
    using enum FatbinEntry::Kind;
    if (entry.kind == kLtoIr || entry.kind == kUnknown)
      return add_once(listing_.unread,
                      {entry.kind == kLtoIr ? "LTO IR" : "images of an unknown kind"});
    if (!selects(entry.arch)) return;
    if (entry.kind == kCubin && entry.sm_number < cubin::kOldestArchitecture) {
      add_once(listing_.unread, fmt::format("cubins before sm_{}", cubin::kOldestArchitecture));
      return;
    }
    const std::string member = fmt::format("{}fatbin {}, {} {}", prefix, fatbins_, entry.arch,
                                           kEntryNouns.at(static_cast<size_t>(entry.kind)));
    const Image& image =
        listing_.images.emplace_back(Image{entry, member, fatbins_, place + ": " + member});
    unpacked_ += within(image.place, [&] { return entry.unpacked_size(); });
    if (unpacked_ > kUnpackedLimit) {
      fail("{}: the images together are larger than the limit of {} MiB", place,
           kUnpackedLimit / kMebibyte);
    }
  }

  const std::vector<std::string>& wanted_;
  Listing listing_;
  size_t fatbins_ = 0;
  uint64_t unpacked_ = 0;
};

}  // namespace

Content content_of(std::string_view bytes) {
  if (is_archive(bytes) || is_host_elf(bytes) || is_fatbin(bytes)) return Content::kContainer;
  if (is_image(bytes)) return Content::kImage;
  return hides_gpu_code(bytes) ? Content::kUnreadable : Content::kOther;
}

Listing list_images(const std::string& path, std::string_view bytes,
                    const std::vector<std::string>& archs) {
  return Lister(archs).list(path, bytes);
}

}  // namespace plumbline::containers
