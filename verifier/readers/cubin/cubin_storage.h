#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/variable.h"
#include "readers/cubin/elf_image.h"

namespace plumbline::cubin {

/// What a cubin says of its frames, parameters and symbols. It points into the image.
class StorageIndex {
 public:
  explicit StorageIndex(const ElfImage& image);

  /// Nothing if `.nv.info` does not say.
  std::optional<uint64_t> frame_size(const FunctionSymbol& function) const;

  /// Completes what an expression has said. `function` may be null.
  void find_storage(const FunctionSymbol* function, AddressClass address_class,
                    std::string_view linkage_name, Storage& storage);

  /// Where a kernel's parameters start in constant bank 0.
  uint64_t parameters_offset(std::string_view kernel) const;

 private:
  /// In constant bank 0.
  struct Parameters {
    uint16_t offset = 0;
    uint16_t size = 0;
  };

  const DataSymbol* symbol_at(uint64_t address, std::string_view linkage_name) const;
  AddressClass space_of(const DataSymbol& symbol) const;

  const ElfImage& image_;
  /// By the index of the function's symbol.
  std::unordered_map<uint32_t, uint32_t> frame_sizes_;
  /// How far below the frame's base each function's depot starts.
  std::unordered_map<const FunctionSymbol*, uint64_t> depots_;
  /// By the kernel's name.
  std::unordered_map<std::string_view, Parameters> parameters_;
  /// An unrelocated address leaves only the name to go by. Each kernel has its own copy.
  std::unordered_multimap<std::string_view, const DataSymbol*> shared_;
};

}  // namespace plumbline::cubin
