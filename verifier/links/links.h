#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "links/mechanism.h"
#include "model/callees.h"

/// Which instruction came from which.
namespace plumbline {

/// How a cubin's row differs from the location of its PTX instruction.
enum class RowFault : uint8_t {
  kNone,
  /// Only as ptxas always makes it differ: it writes no row where the line number repeats.
  kLineRepeats,
  kOther,
};

/// What ptxas is known to make of a location of PTX.
struct PredictedRow {
  /// It holds from here to the next.
  uint64_t begin = 0;
  /// The PTX whose location is in force. Null in a prologue, and in a callee that ptxas inlined.
  const Instruction* source = nullptr;
  const Chain* chain = nullptr;
  /// The mechanisms that had a part in it.
  Mechanisms faults;
  /// It has frames with the very position of their callers, as those of a macro or a recursive
  /// template do. How many of those are kept is not predicted.
  bool has_repeats = false;
};

/// "One of" more than these says no more than the legal chains do.
constexpr size_t kOriginLimit = 256;

struct Link {
  const Instruction* instruction = nullptr;
  /// The part of its run that this is about.
  Range range;
  /// It came from one of these. Each has a line.
  std::span<const Instruction> origins;
  /// They have one chain, which is the whole truth.
  bool is_exact = false;
  RowFault row_fault = RowFault::kNone;
};

/// From one function to its earlier stage. Where an instruction has no link, its origin is unknown.
struct Links {
  /// In the order of the code.
  std::vector<Link> all;
  /// Set if the two cannot be stages of one build, and says why.
  std::string misfit;
  /// Set if something else is in the way.
  std::string obstacle;
  /// Origins that do not stand together in the earlier function.
  std::deque<std::vector<Instruction>> groups;
  /// For a cubin, by rising offset; and the chains that those point to.
  std::vector<PredictedRow> predicted_rows;
  std::deque<Chain> predicted_chains;

  /// The instruction may be a copy.
  std::span<const Link> of(const Instruction& instruction) const;
  std::span<const PredictedRow> predicted_in(Range range) const;
};

/// By the cubin's line program into its embedded PTX. `find` gives the PTX of a callee, which ptxas
/// may have inlined.
Links link_to_ptx(const Function& cubin, const Function& ptx, const CalleeFinder& find);
/// The `.target` of the PTX that a function of a cubin was assembled from. Empty if not known.
std::string_view embedded_target(const Function& cubin);
bool is_assembled_from(const Function& cubin, const Function& ptx);
/// Equal for a function of PTX and what is assembled from it. Nothing for other stages, and for a
/// cubin that does not embed its PTX.
std::optional<size_t> hash_of_ptx(const Function& function);

/// The opcodes and the registers that a function of LLVM IR or PTX names, or the PTX that a cubin
/// embeds. Empty if there is none.
std::string register_outline(const Function& function);

/// By `.loc_intermediate`.
Links link_to_tile_ir(const Function& ptx, const Function& bytecode);
/// The operations that `later` lists. Empty unless they are just those of `bytecode`, in order.
std::vector<const Instruction*> listed_operations_in(const Function& bytecode,
                                                     const Function& later);

/// Inline assembly by its text, calls by their callee, barriers by their kind, and accesses by
/// their kind and the parameter that the address comes from. `ir` comes with its inlined callees.
Links link_to_llvm_ir(const Function& ptx, const Function& ir);

}  // namespace plumbline
