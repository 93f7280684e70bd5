#include "readers/read_file.h"

#include <algorithm>
#include <memory>

#include "readers/containers/host_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace plumbline {
namespace {

Artifact decode(const containers::Image& image, const std::string& path, ReadOptions options) {
  // A file of its own is judged as a whole, whatever its kernels.
  if (image.member.empty()) options.kernels = {};
  containers::FatbinEntry::Buffer buffer;
  Artifact artifact = within(image.place, [&] {
    const std::string_view bytes = image.content.unpack(buffer);
    // Little of a cubin is kept, so a library's need not all stay unpacked.
    if (buffer != nullptr) options.owner = containers::is_elf(bytes) ? nullptr : buffer;
    return read_image(bytes, options);
  });
  artifact.path = path;
  artifact.member = image.member;
  artifact.fatbin = image.fatbin;
  return artifact;
}

}  // namespace

void require_readable(const std::string& path, const containers::Listing& listing) {
  if (listing.is_stale)
    fail("{}: the hash that {} recorded does not fit the content", path, listing.cache);
  if (listing.images.empty() && !listing.has_other_archs && !listing.unread.empty()) {
    fail(
        "{}: the file holds only {}, which cannot be read; check the cubin or the program that "
        "is linked from it",
        path, join(listing.unread, " and "));
  }
}

std::vector<FileContents> read_files(std::span<const std::string> paths, const ReadOptions& options,
                                     const std::vector<std::string>& archs) {
  for (const std::string& arch : archs) require_arch_name(arch);
  struct Piece {
    containers::Image image;
    size_t file;
    size_t index;
  };
  std::vector<SharedBytes::Owner> owners;
  std::vector<FileContents> files;
  std::vector<Piece> pieces;
  for (const std::string& path : paths) {
    const auto mapped = std::make_shared<const MappedFile>(path, kBinaryFileLimit);
    containers::Listing listing = containers::list_images(path, mapped->bytes(), archs);
    owners.push_back(listing.owner != nullptr ? listing.owner : mapped);
    require_readable(path, listing);
    for (size_t index = 0; index < listing.images.size(); ++index)
      pieces.push_back({std::move(listing.images[index]), files.size(), index});
    files.push_back({listing, std::vector<Artifact>(listing.images.size())});
  }
  if (!paths.empty() && std::ranges::none_of(files, &FileContents::has_gpu_code)) {
    fail("{}: the file holds no GPU code{}", paths.front(),
         paths.size() > 1 ? ", nor does any other" : "");
  }
  ReadOptions each = options;
  if (pieces.size() > 1) each.jobs = 1;
  for_each_in_order(pieces.size(), options.jobs, [&](size_t number) -> Finish {
    const Piece& piece = pieces[number];
    ReadOptions own = each;
    own.owner = owners[piece.file];
    files[piece.file].artifacts[piece.index] = decode(piece.image, paths[piece.file], own);
    return [&, number] {
      if (options.progress) options.progress(number + 1, pieces.size(), "images read");
    };
  });
  return files;
}

std::vector<Artifact> read_selected(const std::string& path, const ReadOptions& options,
                                    const std::vector<std::string>& archs) {
  FileContents contents = std::move(read_files({&path, 1}, options, archs).front());
  if (contents.artifacts.empty()) {
    fail("{}: no code that can be read is for {}; it has {}", path, join(archs, " or "),
         join(contents.archs, ", "));
  }
  return std::move(contents.artifacts);
}

}  // namespace plumbline
