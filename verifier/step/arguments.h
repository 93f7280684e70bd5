#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/machine.h"
#include "model/function.h"
#include "support/npy.h"

namespace plumbline::step {

/// "4,2". Errors name the option.
interpreter::Extents read_extents(std::string_view option, std::string_view text);

/// The files that `--args` names.
std::vector<std::string> array_paths(std::string_view arguments);

/// `--args`, as the kernel's front end passes them.
class Arguments {
 public:
  /// Puts the arrays into the memory. Throws Error.
  Arguments(std::string_view text, const Function& kernel, interpreter::Memory& memory);

  const std::string& parameters() const { return parameters_; }
  /// Replaces the file of each array that has changed.
  void write_arrays() const;

 private:
  /// One number among the parameters.
  struct Word {
    uint64_t bits = 0;
    /// 0 for an extent, which may have 4 bytes or 8.
    size_t size = 0;
    bool is_float = false;
    std::string_view argument;
  };
  struct Array {
    NpyArray file;
    const interpreter::Region* region = nullptr;
  };
  enum class Convention : uint8_t { kPointer, kNumba, kTile };

  void read(std::string_view argument, std::vector<Word>& words);
  void read_array(std::string_view argument, std::vector<Word>& words);
  const Array& array_at(const std::string& path);
  void fill(const ptx::Declaration& parameter, uint64_t offset, std::span<const Word>& words);

  interpreter::Memory& memory_;
  Convention convention_ = Convention::kPointer;
  std::vector<Array> arrays_;
  std::string parameters_;
};

}  // namespace plumbline::step
