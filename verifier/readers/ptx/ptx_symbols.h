#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/variable.h"
#include "ptx/module.h"

namespace plumbline {

/// What the names in the debug sections of PTX stand for. It points into the module.
class PtxSymbols {
 public:
  explicit PtxSymbols(const ptx::Module& module);

  /// A label of code is a line in section 1, and each symbol has a later section to itself. The
  /// name of a section, and any name that is not defined, is 0.
  uint64_t value_of(std::string_view name) const;

  /// With each name replaced by its value. Empty if there is no such section.
  std::string section(std::string_view name) const;

  /// The symbols that a section uses and nothing defines, each with that section.
  std::map<std::string_view, std::string_view> undefined() const;

  /// The symbols of shared memory that have a size.
  std::vector<Storage> shared() const;

  /// Completes what an expression has said. `function` may be null.
  void find_storage(const ptx::Function* function, Storage& storage);

 private:
  struct Symbol {
    const ptx::Declaration* declaration = nullptr;
    /// Null at the top of the module.
    const ptx::Function* function = nullptr;
    /// The offset of a parameter, from the first.
    std::optional<uint64_t> offset;
  };

  void add(const Symbol& symbol);
  void find_register(const ptx::Function& function, Storage& storage);
  void find_symbol(const ptx::Function* function, Storage& storage) const;

  const ptx::Module& module_;
  std::unordered_map<std::string_view, uint64_t> values_;
  std::vector<Symbol> symbols_;
  /// The declarations of one function, by their names, or by what stands before their numbers.
  const ptx::Function* function_ = nullptr;
  std::unordered_multimap<std::string_view, const ptx::Declaration*> registers_;
};

/// The memory of a state space.
AddressClass address_class_of(ptx::Space space);

}  // namespace plumbline
