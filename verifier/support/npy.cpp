#include "support/npy.h"

#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

/// The header is a dict in Python's syntax.
std::string_view value_of(std::string_view dict, std::string_view key) {
  for (const std::string_view item : split_items(dict)) {
    const size_t colon = item.find(':');
    if (colon != std::string_view::npos && item.substr(1).starts_with(key))
      return trim(item.substr(colon + 1));
  }
  fail("its header has no '{}'", key);
}

std::string_view inside(std::string_view text) {
  if (text.size() < 2) fail("its header is damaged");
  return text.substr(1, text.size() - 2);
}

int64_t count_in(std::string_view digits) {
  const int64_t count = number_in<int64_t>(digits).value_or(-1);
  if (count < 0) fail("its header is damaged");
  return count;
}

void read_type(std::string_view descriptor, NpyArray& array) {
  if (descriptor.size() < 3 || !contains(std::string_view("<|="), descriptor[0]) ||
      !contains(std::string_view("biufV"), descriptor[1]))
    fail("its elements are {}, and not plain little-endian numbers", abbreviate(descriptor, 40));
  array.element_size = count_in(descriptor.substr(2));
  if (array.element_size == 0 || array.element_size > 8)
    fail("no dtype has {} bytes", array.element_size);
  array.element =
      descriptor[1] == 'b' ? "bool" : fmt::format("{}{}", descriptor[1], 8 * array.element_size);
}

void read_contents(std::string_view bytes, NpyArray& array) {
  if (!bytes.starts_with(kMagic) || bytes.size() < kMagic.size() + 6) fail("it is not a .npy file");
  const size_t length_size = bytes[kMagic.size()] == 1 ? 2 : 4;
  const size_t start = kMagic.size() + 2 + length_size;
  size_t length = 0;
  std::memcpy(&length, &bytes[start - length_size], length_size);
  if (length > bytes.size() - start) fail("it ends within its header");
  const std::string_view dict = inside(trim(bytes.substr(start, length)));
  array.header = bytes.substr(0, start + length);
  array.data = bytes.substr(start + length);

  read_type(inside(value_of(dict, "descr")), array);
  for (const std::string_view extent : split_items(inside(value_of(dict, "shape"))))
    array.shape.push_back(count_in(extent));
  const bool is_fortran = value_of(dict, "fortran_order") == "True";
  const size_t rank = array.shape.size();
  array.strides.resize(rank);
  int64_t count = 1;
  for (size_t step = 0; step < rank; ++step) {
    const size_t axis = is_fortran ? step : rank - 1 - step;
    array.strides[axis] = count;
    if (__builtin_mul_overflow(count, array.shape[axis], &count)) fail("its shape is impossible");
  }
  if (array.data.size() % array.element_size != 0 ||
      std::cmp_not_equal(count, array.data.size() / array.element_size))
    fail("its shape needs {}, but it has {} bytes of data", counted(count, "element"),
         array.data.size());
}

}  // namespace

NpyArray read_npy(const std::string& path) {
  const MappedFile file(path, kBinaryFileLimit);
  NpyArray array{path};
  within(path, [&] { read_contents(file.bytes(), array); });
  return array;
}

}  // namespace plumbline
