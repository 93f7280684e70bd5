#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"

namespace plumbline::cubin {

/// `.nv_debug_info_reg_sass`, and the types beside it.
class RegisterMap {
 public:
  struct Entries {
    std::string_view bytes;
    /// One for each entry; empty if there are none.
    std::string_view types;
  };
  using Functions = std::unordered_map<std::string_view, Entries>;

  explicit RegisterMap(const ElfImage& image);

  /// Gives each function the places of the registers that its variables name, and those variables
  /// the widths. A map that cannot be read, or lacks a function, is an irregularity.
  void add_to(Artifact& artifact, size_t jobs) const;

 private:
  Functions functions_;
  /// Why it cannot be read, or empty.
  std::string damage_;
};

}  // namespace plumbline::cubin
