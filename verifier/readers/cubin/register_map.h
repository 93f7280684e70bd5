#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"

namespace plumbline::cubin {

/// `.nv_debug_info_reg_sass`, with the types beside it. It points into the image.
class RegisterMap {
 public:
  /// Finds the entries of each function.
  explicit RegisterMap(const ElfImage& image);

  /// Gives each function the places of the registers that its variables name, and those variables
  /// the widths. A map that cannot be read, or lacks a function, is an irregularity.
  void add_to(Artifact& artifact, size_t jobs) const;

 private:
  struct Entries {
    std::string_view bytes;
    /// One for each entry; empty if there are none.
    std::string_view types;
  };

  void read(const ElfImage& image);

  std::unordered_map<std::string_view, Entries> functions_;
  /// Empty if it could be read.
  std::string obstacle_;
};

}  // namespace plumbline::cubin
