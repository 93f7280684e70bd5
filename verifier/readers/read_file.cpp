#include "readers/read_file.h"

#include <algorithm>

#include "readers/containers/fatbin.h"
#include "readers/containers/host_file.h"
#include "readers/cubin/identity.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {
namespace {

using containers::FatbinEntry;

class Unpacker {
 public:
  Unpacker(const std::string& path, const ReadOptions& options,
           const std::vector<std::string>& archs)
      : path_(path), options_(options), wanted_(archs) {}

  FileContents read(std::string_view bytes) && {
    if (containers::is_archive(bytes)) {
      for (const containers::Member& member : containers::archive_members(bytes)) {
        within(member.name, [&] { add_member(member); });
      }
    } else if (!add_container(bytes, "")) {
      add_loose(read_image(bytes, options_));
    }
    if (contents_.artifacts.empty() && !contents_.has_other_archs) {
      if (contents_.unread.empty()) fail("the file holds no GPU code");
      fail(
          "the file holds only {}, which cannot be read; check the cubin or the program that is "
          "linked from it",
          join(contents_.unread, " and "));
    }
    return std::move(contents_);
  }

 private:
  bool selects(const std::string& arch) {
    add_once(contents_.archs, arch);
    const bool is_wanted = wanted_.empty() || std::ranges::any_of(wanted_, [&](const auto& one) {
                             return arch_matches(arch, one);
                           });
    contents_.has_other_archs = contents_.has_other_archs || !is_wanted;
    return is_wanted;
  }

  void add(Artifact artifact, std::string member) {
    artifact.path = path_;
    artifact.member = std::move(member);
    artifact.fatbin = fatbins_;
    contents_.artifacts.push_back(std::move(artifact));
  }

  /// PTX that is given by itself may be the input of a cubin for a later architecture.
  void add_loose(Artifact artifact, std::string member = "") {
    if (artifact.stage != Stage::kCubin || selects(artifact.arch)) {
      add(std::move(artifact), std::move(member));
    }
  }

  void add_member(const containers::Member& member) {
    if (add_container(member.bytes, member.name + ", ") || !containers::is_elf(member.bytes))
      return;
    ++fatbins_;
    add_loose(read_image(member.bytes, options_), member.name);
  }

  bool add_container(std::string_view bytes, const std::string& prefix) {
    if (containers::is_host_elf(bytes)) {
      for (const containers::Member& section : containers::fatbin_sections(bytes)) {
        within(section.name, [&] { add_fatbins(section.bytes, prefix); });
      }
      return true;
    }
    if (containers::is_fatbin(bytes)) add_fatbins(bytes, prefix);
    return containers::is_fatbin(bytes);
  }

  void add_fatbins(std::string_view bytes, const std::string& prefix) {
    for (const containers::Fatbin& fatbin : containers::read_fatbins(bytes)) {
      ++fatbins_;
      for (const FatbinEntry& entry : fatbin) add_entry(entry, prefix);
    }
  }

  void add_entry(const FatbinEntry& entry, const std::string& prefix) {
    const bool is_ptx = entry.kind == FatbinEntry::Kind::kPtx;
    if (!is_ptx && entry.kind != FatbinEntry::Kind::kCubin) {
      add_once(contents_.unread,
               {entry.kind == FatbinEntry::Kind::kLtoIr ? "LTO IR" : "images of an unknown kind"});
      return;
    }
    if (!selects(entry.arch)) return;
    if (!is_ptx && entry.sm_number < cubin::kOldestArchitecture) {
      add_once(contents_.unread, fmt::format("cubins before sm_{}", cubin::kOldestArchitecture));
      return;
    }
    const std::string member =
        fmt::format("{}fatbin {}, {} {}", prefix, fatbins_, entry.arch, is_ptx ? "PTX" : "cubin");
    add(within(member, [&] { return read_image(entry.unpack(buffer_), options_); }), member);
  }

  const std::string& path_;
  const ReadOptions& options_;
  const std::vector<std::string>& wanted_;
  FileContents contents_;
  size_t fatbins_ = 0;
  std::string buffer_;
};

}  // namespace

FileContents read_file(const std::string& path, const ReadOptions& options,
                       const std::vector<std::string>& archs) {
  for (const std::string& arch : archs) require_arch_name(arch);
  const MappedFile file(path, kBinaryFileLimit);
  return within(path, [&] { return Unpacker(path, options, archs).read(file.bytes()); });
}

std::vector<Artifact> read_selected(const std::string& path, const ReadOptions& options,
                                    const std::vector<std::string>& archs) {
  FileContents contents = read_file(path, options, archs);
  if (contents.artifacts.empty()) {
    fail("{}: no code that can be read is for {}; it has {}", path, join(archs, " or "),
         join(contents.archs, ", "));
  }
  return std::move(contents.artifacts);
}

}  // namespace plumbline
