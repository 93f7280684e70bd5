#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/code.h"
#include "ptx/flow.h"
#include "support/search_budget.h"

namespace plumbline::ptx {

/// Where the registers of a function get their values. It points into the function.
class RegisterFlow {
 public:
  struct Write {
    /// An index into Function::instructions.
    uint32_t at = 0;
    /// What a plain `mov` copies: a register, a number or a symbol. Empty for any other write.
    std::string_view source;
  };

  /// To another place than the next instruction. Both are indices of instructions.
  struct Jump {
    uint32_t from = 0;
    uint32_t to = 0;
  };

  explicit RegisterFlow(const Function& function);

  /// In the order of the text.
  std::span<const Write> writes(std::string_view name) const;
  /// The write that the copies of a register go back to, if that is written once. Else null.
  const Write* origin(std::string_view name) const;
  std::span<const Code::SignUse> sign_uses(std::string_view name) const;

  /// By rising `from`.
  const std::vector<Jump>& jumps() const { return jumps_; }

  /// Whether some path to the instruction `at` gives `old` a value of which `fresh` is no copy.
  /// Each is a register or a number. False once the budget is spent.
  bool may_differ(uint32_t at, std::string_view old, std::string_view fresh,
                  SearchBudget& budget) const;

 private:
  enum class Outcome : uint8_t { kSame, kDiffers, kOpen };

  void note_sign_uses(uint32_t at, std::span<const std::string_view> operands);
  const Write* last_write(std::string_view name, uint32_t first, uint32_t end) const;
  /// Follows the two back from `end` to the start of their block.
  Outcome trace(uint32_t first, uint32_t end, std::string_view& old, std::string_view& fresh) const;

  const Function& function_;
  std::vector<BasicBlock> graph_;
  std::vector<std::vector<uint32_t>> predecessors_;
  std::vector<Jump> jumps_;
  std::unordered_map<std::string_view, std::vector<Write>> writes_;
  std::unordered_map<std::string_view, std::vector<Code::SignUse>> sign_uses_;
};

/// Whether an operand is an integer or a float.
bool is_number(std::string_view operand);

/// The mnemonics and the registers of each instruction, with no symbol and no number.
std::string register_outline(const Function& function);

}  // namespace plumbline::ptx
