#include "support/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "support/error.h"
#include "support/process.h"

namespace plumbline {

namespace fs = std::filesystem;

namespace {

Descriptor open_to_read(const std::string& path) {
  // Without O_NONBLOCK, opening a pipe waits for a writer.
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

size_t regular_size(const Descriptor& file, const std::string& path, size_t size_limit) {
  struct stat status{};
  if (!file.valid() || fstat(file.get(), &status) != 0) fail_with_errno(path);
  if (S_ISDIR(status.st_mode)) fail("{}: is a directory", path);
  if (!S_ISREG(status.st_mode)) fail("{}: not a regular file", path);
  const size_t size = status.st_size;
  if (size > size_limit) fail("{}: larger than the limit of {} MiB", path, size_limit / kMebibyte);
  return size;
}

}  // namespace

void fail_with_errno(std::string_view context) {
  fail("{}: {}", context, std::generic_category().message(errno));
}

void Descriptor::close() {
  if (valid()) ::close(number_);
  number_ = -1;
}

MappedFile::MappedFile(const std::string& path, size_t size_limit) {
  const Descriptor file = open_to_read(path);
  size_ = regular_size(file, path, size_limit);
  if (size_ == 0) return;
  // Copy on write, because libelf asks for memory that it may change.
  address_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE, file.get(), 0);
  if (address_ == MAP_FAILED) fail_with_errno(path);
}

MappedFile::~MappedFile() {
  if (address_ != nullptr) munmap(address_, size_);
}

void MappedFile::release_pages() const {
  if (address_ != nullptr) madvise(address_, size_, MADV_DONTNEED);
}

TemporaryDirectory::TemporaryDirectory()
    : TemporaryDirectory(environment_variable("TMPDIR").value_or("/tmp")) {}

TemporaryDirectory::TemporaryDirectory(const std::string& parent)
    : path_(fs::absolute(parent) / ".plumbline-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) fail_with_errno("cannot write in " + parent);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string path_under(std::string_view directory, std::string_view path) {
  if (directory.empty() || path.starts_with('/')) return std::string(path);
  return std::string(directory).append(directory.ends_with('/') ? "" : "/").append(path);
}

void create_folder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) fail("{}: {}", path, failure.message());
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string read_text_file(const std::string& path, size_t size_limit) {
  // Not mapped, since unmapping a file interrupts every other thread.
  const Descriptor file = open_to_read(path);
  std::string text(regular_size(file, path, size_limit), '\0');
  const ssize_t size = read(file.get(), text.data(), text.size());
  if (size < 0) fail_with_errno(path);
  if (std::cmp_not_equal(size, text.size())) fail("{}: the file changed while it was read", path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    fail("{}: the text is UTF-16; save it as UTF-8", path);
  }
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  return text;
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_with_errno("cannot write");
    if (written > 0) bytes.remove_prefix(written);
  }
}

void write_scratch(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.valid()) fail_with_errno(path);
  within(path, [&] { write_all(file.get(), bytes); });
}

void replace_file(const std::string& path, std::string_view bytes) {
  within(path, [&] {
    struct stat old{};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
      // A device or a pipe has no content to lose, and must not be renamed over.
      const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
      if (!stream.valid()) fail_with_errno("cannot write");
      write_all(stream.get(), bytes);
      return;
    }
    const fs::path target = exists ? fs::canonical(path) : fs::absolute(path);
    const TemporaryDirectory beside(target.parent_path());
    const std::string draft = beside.path() + "/draft";
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!file.valid()) fail_with_errno("cannot write");
    write_all(file.get(), bytes);
    if (exists) fchmod(file.get(), old.st_mode & 0777);
    if (fsync(file.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0) {
      fail_with_errno("cannot write");
    }
  });
}

}  // namespace plumbline
