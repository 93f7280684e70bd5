#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expand/values/dtype.h"
#include "support/npy.h"
#include "tileir/module.h"

namespace plumbline::compiler {

/// What one of a kernel's parameters is given.
struct Word {
  enum class Kind : uint8_t { kArray, kList, kExtent, kScalar };

  Kind kind = Kind::kExtent;
  /// An index into the arrays or the lists, an integer, or a float's pattern.
  uint64_t value = 0;
  /// The dtype of a scalar, or of what a pointer leads to.
  const DType* dtype = nullptr;
  /// The argument that it is part of.
  std::string argument;
};

struct Launch {
  std::array<uint32_t, 3> grid = {1, 1, 1};
  /// As `--args` of a compilation has it.
  std::string signature;
  /// A file that is given twice is one array.
  std::vector<NpyArray> arrays;
  std::vector<std::vector<Word>> lists;
  std::vector<Word> words;
};

/// "4,2", and "a.npy, bf16=b.npy, [c.npy, d.npy], i32=7, 64". Reads the arrays. Throws Error.
Launch read_launch(std::string_view grid, std::string_view arguments);

/// Throws Error unless the words are what `kernel` takes.
void require_fitting(const Launch& launch, const tileir::Module& module,
                     const tileir::Function& kernel);

}  // namespace plumbline::compiler
