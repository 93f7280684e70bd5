#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/code.h"
#include "readers/llvm_ir/instructions.h"
#include "readers/parameter_flow.h"
#include "support/lazy.h"
#include "support/shared_bytes.h"

namespace plumbline::llvm_ir {

/// A function of LLVM IR, less its debug records.
class IrCode : public Code {
 public:
  struct Parameter {
    std::string name;
    /// To memory that the caller chose, and not to a copy.
    bool is_pointer = false;
  };

  explicit IrCode(SharedBytes text) : text_(std::move(text)) {}

  std::vector<Parameter> parameters;
  bool has_result = false;
  std::vector<Instruction> instructions;
  /// The index of each basic block that has a label, by that.
  std::unordered_map<std::string_view, uint32_t> blocks;

  std::string_view callee(Index at) const override;
  bool is_terminator(Index at) const override;
  bool is_barrier(Index at) const override;
  bool is_arithmetic(Index at) const override;
  bool is_generic(Index at) const override { return instructions[at].is_generic; }
  bool always_runs(Index at) const override { return instructions[at].block == 0; }
  ParameterSet address_sources(Index at) const override;
  bool is_inline_assembly(Index at) const override { return instructions[at].is_assembly(); }
  std::string_view assembly_mnemonics(Index at) const override;
  uint32_t assembly_lines(Index at) const override { return instructions[at].assembly_lines; }
  std::optional<size_t> parameter_count() const override { return parameters.size(); }
  ParameterSet pointer_parameters() const override;
  bool returns_value() const override { return has_result; }
  std::span<const SignUse> sign_uses(std::string_view name) const override;
  bool mentions(std::string_view symbol) const override;
  std::string outline() const override;

 private:
  using SignUses = std::unordered_map<std::string_view, std::vector<SignUse>>;

  ParameterFlow trace_parameters() const;
  SignUses find_sign_uses() const;

  SharedBytes text_;
  Lazy<ParameterFlow> flow_;
  Lazy<SignUses> sign_uses_;
};

}  // namespace plumbline::llvm_ir
