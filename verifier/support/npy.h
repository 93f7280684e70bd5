#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace plumbline {

/// An array as NumPy saves it.
struct NpyArray {
  std::string path;
  /// All before the data, which is written back as it is.
  std::string header;
  std::string data;
  /// Such as "f32", "u8" or "bool". It starts with V for a type that NumPy keeps as bytes, such as
  /// bfloat16.
  std::string element;
  size_t element_size = 0;
  std::vector<int64_t> shape;
  /// In elements.
  std::vector<int64_t> strides;
};

/// Errors name the file.
NpyArray read_npy(const std::string& path);

}  // namespace plumbline
