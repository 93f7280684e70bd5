#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/code.h"
#include "model/debug_graph.h"

namespace plumbline {

constexpr uint64_t kInstructionSize = 16;

/// What rules see of an operation, of an instruction of a text, or of a run of machine instructions
/// that agree in all else here. It ties a piece of code to its row, and passes questions on.
struct Instruction {
  /// The chain of the instruction's row; in a callee, joined to `call`.
  const Chain* chain = nullptr;
  InstructionKind kind = InstructionKind::kOther;
  /// In a cubin, the PTX instruction on `ptx_line`.
  std::string_view op;
  /// Offsets in Function::section. In a text, the instruction's line and the next.
  uint64_t begin = 0;
  uint64_t end = 0;

  const Code* code = &kNoCode;
  Code::Index index = 0;
  const Row* row = nullptr;
  /// The call through which with_callees reached it. Null in the function's own code.
  const Chain* call = nullptr;

  bool is_inlined() const { return chain != nullptr && chain->caller != nullptr; }
  /// Line 0 is how an optimiser says that the code belongs to no one line.
  bool has_line() const { return chain != nullptr && chain->frame.line != 0; }
  bool is_in_callee() const { return call != nullptr; }
  /// It has no location in its callee.
  bool has_chain_of_call() const { return call != nullptr && chain == call; }

  bool starts_row() const { return row != nullptr && row->first == index && !row->is_inherited; }
  /// Whether ptxas wrote a row for just this code. If not, some of it may have inherited the row.
  bool has_own_row() const { return starts_row() && (mapped_operation() || machine_count() == 1); }
  bool has_unknown_caller() const { return row != nullptr && row->has_unknown_caller; }
  bool nests_in_callee() const { return row != nullptr && row->nests_in_callee; }
  /// How many machine instructions a run has.
  size_t machine_count() const { return (end - begin) / kInstructionSize; }

  /// The kind of machine code that this operation may cause.
  InstructionKind effect() const {
    return code->builds_descriptor(index) ? InstructionKind::kWrite : effect_of(kind);
  }

  /// In PTX or a cubin: it copies a TMA descriptor to global memory.
  bool writes_descriptor() const { return op.starts_with("tensormap."); }

  // Code explains each of these.
  std::string_view callee() const { return code->callee(index); }
  const Constant* constant() const { return code->constant(index); }
  bool is_terminator() const { return code->is_terminator(index); }
  bool is_barrier() const { return code->is_barrier(index); }
  bool is_arithmetic() const { return code->is_arithmetic(index); }
  bool is_generic() const { return code->is_generic(index); }
  size_t work() const { return code->work(index); }
  bool always_runs() const { return code->always_runs(index); }
  bool is_in_loop() const { return code->is_in_loop(index); }
  bool does_lasting_work() const { return code->does_lasting_work(index); }
  ParameterSet address_sources() const { return code->address_sources(index); }
  bool is_inline_assembly() const { return code->is_inline_assembly(index); }
  std::string_view assembly_mnemonics() const { return code->assembly_mnemonics(index); }
  uint32_t assembly_lines() const { return code->assembly_lines(index); }
  uint32_t lines_into_assembly() const { return code->lines_into_assembly(index); }
  uint32_t ptx_line() const { return code->ptx_line(index); }
  InstructionKind ptx_kind() const { return code->ptx_kind(index); }
  std::optional<uint32_t> mapped_operation() const {
    return is_in_callee() ? std::nullopt : code->mapped_operation(index);
  }
};

}  // namespace plumbline
