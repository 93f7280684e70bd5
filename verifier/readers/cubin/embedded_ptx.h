#pragma once

#include <map>
#include <span>
#include <vector>

#include "readers/cubin/elf_image.h"
#include "readers/ptx/instruction.h"

namespace plumbline::cubin {

/// A cubin with debug information holds its PTX, and a line program from addresses into that.
/// This is what they say of the code. It points into the image.
class EmbeddedPtx {
 public:
  /// The code that one line became.
  struct Stretch {
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t line = 0;
    /// Among the instructions. 0 where the line has no kind.
    uint32_t number = 0;
  };

  explicit EmbeddedPtx(const ElfImage& image);

  /// By rising offset.
  std::span<const Stretch> stretches(uint64_t section) const;
  const std::vector<ptx::Instruction>& instructions() const { return instructions_; }

 private:
  std::map<uint64_t, std::vector<Stretch>> stretches_;
  std::vector<ptx::Instruction> instructions_ = {{}};
};

}  // namespace plumbline::cubin
