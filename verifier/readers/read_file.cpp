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

/// Starting a thread takes longer than reading so many bytes.
constexpr size_t kLittleToRead = size_t{32} * 1024;

constexpr size_t kImagesKeptInMemory = 128;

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

ImageReader::ImageReader(std::span<const std::string> paths, ReadOptions options,
                         const std::vector<std::string>& archs)
    : paths_(paths), options_(std::move(options)) {
  for (const std::string& arch : archs) require_arch_name(arch);
  size_t bytes = 0;
  for (const std::string& path : paths) {
    const auto mapped = std::make_shared<const MappedFile>(path, kBinaryFileLimit);
    containers::Listing listing = containers::list_images(path, mapped->bytes(), archs);
    bytes += mapped->bytes().size();
    mappings_.push_back(mapped);
    owners_.push_back(listing.owner != nullptr ? listing.owner : mapped);
    require_readable(path, listing);
    for (containers::Image& image : listing.images)
      pieces_.push_back({std::move(image), files_.size()});
    files_.push_back({listing, listing.images.size()});
    if (pieces_.size() > kImagesKeptInMemory) mapped->release_pages();
  }
  if (bytes < kLittleToRead) options_.jobs = 1;
  if (!paths.empty() && std::ranges::none_of(files_, &FileContents::has_gpu_code)) {
    fail("{}: the file holds no GPU code{}", paths.front(),
         paths.size() > 1 ? ", nor does any other" : "");
  }
}

bool ImageReader::has_only_members() const {
  return std::ranges::none_of(pieces_, [](const Piece& one) { return one.image.member.empty(); });
}

std::vector<Artifact> ImageReader::read(size_t count) {
  const size_t first = next_;
  for (; first > 0 && first_in_memory_ <= pieces_[first - 1].file; ++first_in_memory_)
    mappings_[first_in_memory_]->release_pages();
  if (images_left() > 0) first_in_memory_ = pieces_[first].file;
  next_ += std::min(count, images_left());
  while (next_ > first && images_left() > 0 && pieces_[next_].file == pieces_[next_ - 1].file &&
         pieces_[next_].image.fatbin == pieces_[next_ - 1].image.fatbin)
    ++next_;
  std::vector<Artifact> artifacts(next_ - first);
  for_each_in_order(artifacts.size(), options_.jobs, [&](size_t index) -> Finish {
    const Piece& piece = pieces_[first + index];
    ReadOptions own = options_;
    if (pieces_.size() > 1) own.jobs = 1;
    own.owner = owners_[piece.file];
    artifacts[index] = decode(piece.image, paths_[piece.file], own);
    return [this, done = first + index + 1] {
      if (options_.progress) options_.progress(done, pieces_.size(), "images read");
    };
  });
  return artifacts;
}

std::vector<Artifact> read_selected(const std::string& path, const ReadOptions& options,
                                    const std::vector<std::string>& archs) {
  ImageReader reader({&path, 1}, options, archs);
  if (reader.images_left() == 0) {
    fail("{}: no code that can be read is for {}; it has {}", path, join(archs, " or "),
         join(reader.files().front().archs, ", "));
  }
  return reader.read();
}

}  // namespace plumbline
