#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "readers/dwarf/address.h"

namespace plumbline::cubin {

struct ElfSection {
  std::string_view name;
  uint32_t type = 0;
  uint64_t file_offset = 0;
  /// Relocated, in the debug sections that Plumbline reads.
  std::string_view bytes;
};

struct FunctionSymbol {
  std::string_view name;
  bool is_kernel = false;
  uint64_t section = 0;
  uint64_t begin = 0;
  uint64_t end = 0;
  /// In the symbol table.
  uint32_t index = 0;
};

struct DataSymbol {
  std::string_view name;
  uint64_t address = 0;
  uint64_t size = 0;
};

struct ElfNote {
  uint32_t type = 0;
  std::string_view description;
};

/// A cubin's sections and symbols. It points into the bytes that it was made from.
class ElfImage {
 public:
  /// Gives a symbol of data another address, by the name of its section, its own and its offset.
  using Placement =
      std::function<std::optional<uint64_t>(std::string_view, std::string_view, uint64_t)>;

  explicit ElfImage(std::string_view file, const Placement& placement = {});

  uint8_t abi_version() const { return abi_version_; }
  uint32_t flags() const { return flags_; }
  bool is_linked() const { return is_linked_; }
  const std::vector<ElfSection>& sections() const { return sections_; }
  /// By section, then by offset; a symbol comes before those inside it.
  const std::vector<FunctionSymbol>& functions() const { return functions_; }
  /// By rising address.
  const std::vector<DataSymbol>& data() const { return data_; }
  /// The notes of NVIDIA's tools.
  const std::vector<ElfNote>& notes() const { return notes_; }

  /// By exact name, as sm_100 and later have look-alike `.nv.merc.*` tables. Empty if absent.
  std::string_view bytes_of(std::string_view section_name) const;

  /// The file as an executable with its relocations applied and gone, for other libraries.
  std::string relocated_file() const;
  /// The file as a driver has loaded it, for a debugger: code and symbols have their addresses.
  std::string loaded_file() const;

 private:
  class Parser;

  std::string_view file_;
  uint8_t abi_version_ = 0;
  uint32_t flags_ = 0;
  bool is_linked_ = false;
  std::vector<ElfSection> sections_;
  std::vector<FunctionSymbol> functions_;
  std::vector<DataSymbol> data_;
  std::vector<ElfNote> notes_;
  std::vector<uint64_t> symbol_addresses_;
  /// By section.
  std::map<size_t, std::string> relocated_;
};

}  // namespace plumbline::cubin
