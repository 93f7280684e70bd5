#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "interpreter/memory.h"
#include "interpreter/routine.h"

namespace plumbline::interpreter {

/// Where a cubin has put things. Addresses then mean the same in a core file.
struct Layout {
  /// By symbol.
  std::map<std::string, FrameShape, std::less<>> frames;
  std::map<std::string, uint64_t, std::less<>> shared;
};

/// The offset of each of a function's parameters, and then where the last ends.
std::vector<uint64_t> parameter_offsets(const ptx::Function& function);
uint64_t alignment_of(const ptx::Declaration& declaration);

/// Modules that are linked by their names. A function is decoded, and a variable is given its
/// memory, when it is first needed. Each method throws Error for what cannot be had.
class Program {
 public:
  struct Symbol {
    const ptx::Module* module = nullptr;
    /// Just one is set.
    const ptx::Function* function = nullptr;
    const ptx::Declaration* variable = nullptr;
  };

  /// The modules must outlive it.
  Program(std::span<const ptx::Module* const> modules, Layout layout, uint64_t dynamic_shared);

  /// As `from` sees it, which may be null. Null if nothing defines it.
  const Symbol* find(const ptx::Module* from, std::string_view name) const;
  /// A symbol that `from` can see, or else a static variable of any function.
  const Symbol* find_anywhere(const ptx::Module* from, std::string_view name) const;
  /// In its own state space. That of a constant is also generic.
  uint64_t address_of(const Symbol& symbol);
  /// The value of a number or a symbol, with any offset. `type` says how a float is encoded.
  uint64_t evaluate(const ptx::Module& from, std::string_view text, Type type);

  const Routine& routine_of(const Symbol& symbol);
  const Routine& routine_at(uint64_t address);

  Memory& memory() { return memory_; }
  const Layout& layout() const { return layout_; }
  uint64_t dynamic_shared() const { return dynamic_shared_; }
  /// Where a kernel's parameters are. Set it before the kernel is decoded.
  uint64_t kernel_parameters = 0;

 private:
  using Symbols = std::unordered_map<std::string_view, Symbol>;

  void add(const ptx::Module& module);
  uint64_t place_shared(const ptx::Declaration& variable);
  void initialise(const Symbol& symbol, Region& region);
  uint64_t evaluate_term(const ptx::Module& from, std::string_view text, Type type);

  Layout layout_;
  uint64_t dynamic_shared_;
  Memory memory_;
  std::unordered_map<const ptx::Module*, Symbols> own_;
  Symbols exported_;
  Symbols statics_;
  std::unordered_map<const void*, uint64_t> addresses_;
  std::optional<uint64_t> dynamic_shared_address_;
  /// The functions whose address was taken.
  std::vector<Symbol> functions_;
  std::unordered_map<const ptx::Function*, Routine> routines_;
  /// The depth of initialisers that name each other, and of brackets in one.
  size_t depth_ = 0;
};

}  // namespace plumbline::interpreter
