#include "readers/containers/images.h"

#include <algorithm>

#include "readers/containers/host_file.h"
#include "readers/cubin/identity.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::containers {
namespace {

constexpr uint64_t kUnpackedLimit = 32768 * kMebibyte;

class Lister {
 public:
  explicit Lister(const std::vector<std::string>& archs) : wanted_(archs) {}

  Listing list(const std::string& path, std::string_view bytes) && {
    if (is_archive(bytes)) {
      for (const Member& member : within(path, [&] { return archive_members(bytes); }))
        add_member(member, path + ": " + member.name);
    } else if (!add_container(bytes, "", path)) {
      add_loose(bytes, "", path);
    }
    if (listing_.images.empty() && !listing_.has_other_archs) {
      if (listing_.unread.empty()) fail("{}: the file holds no GPU code", path);
      fail(
          "{}: the file holds only {}, which cannot be read; check the cubin or the program that "
          "is linked from it",
          path, join(listing_.unread, " and "));
    }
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

  void add_member(const Member& member, const std::string& place) {
    if (add_container(member.bytes, member.name + ", ", place) || !is_elf(member.bytes)) return;
    ++fatbins_;
    add_loose(member.bytes, member.name, place);
  }

  bool add_container(std::string_view bytes, const std::string& prefix, const std::string& place) {
    if (is_host_elf(bytes)) {
      for (const Member& section : within(place, [&] { return fatbin_sections(bytes); }))
        add_fatbins(section.bytes, prefix, place + ": " + section.name);
      return true;
    }
    if (is_fatbin(bytes)) add_fatbins(bytes, prefix, place);
    return is_fatbin(bytes);
  }

  void add_fatbins(std::string_view bytes, const std::string& prefix, const std::string& place) {
    for (const Fatbin& fatbin : within(place, [&] { return read_fatbins(bytes); })) {
      ++fatbins_;
      for (const FatbinEntry& entry : fatbin) add_entry(entry, prefix, place);
    }
  }

  void add_entry(const FatbinEntry& entry, const std::string& prefix, const std::string& place) {
    const bool is_ptx = entry.kind == FatbinEntry::Kind::kPtx;
    if (!is_ptx && entry.kind != FatbinEntry::Kind::kCubin) {
      add_once(listing_.unread,
               {entry.kind == FatbinEntry::Kind::kLtoIr ? "LTO IR" : "images of an unknown kind"});
      return;
    }
    if (!selects(entry.arch)) return;
    if (!is_ptx && entry.sm_number < cubin::kOldestArchitecture) {
      add_once(listing_.unread, fmt::format("cubins before sm_{}", cubin::kOldestArchitecture));
      return;
    }
    const std::string member =
        fmt::format("{}fatbin {}, {} {}", prefix, fatbins_, entry.arch, is_ptx ? "PTX" : "cubin");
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

Listing list_images(const std::string& path, std::string_view bytes,
                    const std::vector<std::string>& archs) {
  return Lister(archs).list(path, bytes);
}

}  // namespace plumbline::containers
