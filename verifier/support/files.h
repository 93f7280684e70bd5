#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/stop_signals.h"

namespace plumbline {

/// Owns a file descriptor; a negative one is "none".
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  bool valid() const { return number_ >= 0; }
  void close();

 private:
  int number_;
};

/// A regular file's bytes. Errors name the file.
class MappedFile {
 public:
  MappedFile(const std::string& path, size_t size_limit);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }
  /// Gives back the memory of what has been read. The bytes stay valid.
  void release_pages() const;

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

/// A new private directory inside `parent`, removed with its content on destruction. Stop signals
/// wait for that.
class TemporaryDirectory {
 public:
  /// In the system's place for temporary files.
  TemporaryDirectory();
  explicit TemporaryDirectory(const std::string& parent);
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& path() const { return path_; }

 private:
  HeldStopSignals signals_;
  std::string path_;
};

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr size_t kTextFileLimit = 64 * kMebibyte;
constexpr size_t kBinaryFileLimit = 2048 * kMebibyte;

/// `path` as seen from `directory`, which may be empty. An absolute path stays as it is.
std::string path_under(std::string_view directory, std::string_view path);

/// With its parents, unless it is there. Errors name it.
void create_folder(const std::string& path);

std::string_view without_byte_order_mark(std::string_view text);

/// A text file without its UTF-8 byte order mark.
std::string read_text_file(const std::string& path, size_t size_limit = kTextFileLimit);

void write_all(int descriptor, std::string_view bytes);

/// For a private folder, where nothing can be lost and no link can stand.
void write_scratch(const std::string& path, std::string_view bytes);

/// A reader of `path` sees the old content or the new, never a part.
void replace_file(const std::string& path, std::string_view bytes);

/// Throws Error with what `errno` says, behind `context`.
[[noreturn]] void fail_with_errno(std::string_view context);

}  // namespace plumbline
