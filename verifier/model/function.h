#pragma once

#include <array>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/instruction.h"

namespace plumbline {

struct Function {
  std::string symbol;
  bool is_kernel = false;
  Stage stage = Stage::kBytecode;
  /// The code's section, in a cubin.
  std::string section;
  /// The function's place, as instructions have theirs.
  uint64_t begin = 0;
  uint64_t end = 0;

  std::shared_ptr<const Code> code{std::shared_ptr<void>(), &kNoCode};
  /// They point into the code and the rows. A copy of the function still points into the original.
  std::vector<Instruction> instructions;
  DebugGraph debug;
  /// The symbols whose code with_callees has found.
  std::set<std::string_view> known_callees;

  /// For a reader: appends an instruction, under the last row if `row` is not a new one.
  void add(const Instruction& instruction, const std::optional<Row>& row) {
    const auto index = static_cast<uint32_t>(instructions.size());
    if (row || debug.rows.empty()) (debug.rows.emplace_back() = row.value_or(Row())).first = index;
    debug.rows.back().end = index + 1;
    // Assigned in its place, so that the compiler need not build it on the stack first.
    Instruction& added = instructions.emplace_back() = instruction;
    added.index = index;
    added.chain = debug.rows.back().chain;
  }
  /// For a reader, after the last `add`.
  void complete(std::shared_ptr<const Code> own_code);

  /// What a user may call it: its symbol, and its source name with and without qualifiers.
  std::array<std::string_view, 3> names() const;
  bool is_named(std::string_view name) const;
};

inline Capabilities capabilities(const Function& function) {
  return capabilities(function.stage, function.debug.mode);
}

/// Null if the function's code is of another format.
template <typename Format>
const Format* code_as(const Function& function) {
  return dynamic_cast<const Format*>(function.code.get());
}

/// Whether it has a location that says something, in the terms of its format.
bool is_located(const Function& function, const Instruction& instruction);
/// How many operations, instructions of a text or machine instructions it stands for.
size_t count_of(const Function& function, const Instruction& instruction);

/// The chains that an instruction may have. With bare rows these are its row's frame in the
/// function itself and in each scope that covers it, and most never existed; otherwise there is
/// one, or none.
std::vector<Chain> possible_chains(const Function& function, const Instruction& instruction);

/// With bare rows, those of them whose function is defined above the row, in its file.
std::vector<Chain> fitting_chains(const Function& function, const Instruction& instruction);

/// With bare rows, those of the fitting chains whose function is defined last.
std::vector<Chain> likely_chains(const Function& function, const Instruction& instruction);

/// The function's certain writes or traps, less the stack check that -O0 puts in the prologue.
std::vector<const Instruction*> effect_instructions(const Function& function, InstructionKind kind);

struct InstructionsOfChain {
  const Chain* chain = nullptr;
  std::vector<const Instruction*> instructions;
};

/// Each different chain of the function's instructions, in order of first use.
std::vector<InstructionsOfChain> instructions_by_chain(const Function& function);
std::vector<const Chain*> distinct_chains(const Function& function);

/// The file of its definition, or else of its first line. Null if it has neither.
const SourcePath* own_file_of(const Function& function);

/// Whether a cubin's operation map, or the function before it, shows that Tile IR made it.
bool comes_from_tile_ir(const Function& function, const Function* earlier);

/// Whether it has inlined frames, and each has the function's own name, as Triton writes them.
bool names_every_frame_after_itself(const Function& function);

}  // namespace plumbline
