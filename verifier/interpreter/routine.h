#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "interpreter/memory.h"
#include "interpreter/numbers.h"
#include "ptx/module.h"

/// A function of PTX, decoded to be run.
namespace plumbline::interpreter {

class Thread;
struct Operation;
struct FloatForm;

/// An index into the cells of a frame. Numbers, addresses and special registers have one too.
using Slot = uint32_t;
constexpr Slot kSinkSlot = 0;
constexpr Slot kTrueSlot = 1;
constexpr Slot kCarrySlot = 2;

struct Operand {
  Slot slot = kSinkSlot;
  Type type;
  /// A predicate after `!`.
  bool is_negated = false;
};

/// Each source, widened by its type.
using Inputs = std::array<uint64_t, 4>;
using Compute = uint64_t (*)(const Operation&, const Inputs&);

struct Operation {
  void (*run)(Thread&, const Operation&) = nullptr;
  Operand guard = {kTrueSlot, kPredicateType};
  std::vector<Operand> results;
  std::vector<Operand> sources;
  /// For each result of a computation.
  std::array<Compute, 2> compute = {};
  const FloatForm* float_form = nullptr;

  /// The first that the mnemonic names.
  Type type;
  Rounding rounding = Rounding::kNearestEven;
  bool flushes = false;
  bool saturates = false;
  /// Each bit of the result follows some bits of the sources, and stays written if those are.
  bool is_bitwise = false;
  /// Which of several like operations it is. Each kind has its own numbers.
  uint8_t variant = 0;

  ptx::Space space = ptx::Space::kGeneric;
  Operand base;
  /// From `base`. Or the target of a branch, or an index into the calls or the obstacles.
  uint64_t offset = 0;
};

/// Where an argument or a result is: in the slot, or in `.param` memory at the address there.
struct Port {
  Slot slot = kSinkSlot;
  uint64_t size = 0;
  bool is_in_memory = false;
};

struct Call {
  /// Empty if the operation's source has the address.
  std::string_view callee;
  std::vector<Port> arguments;
  std::vector<Port> results;
};

/// A slot whose value each frame works out for itself.
struct FrameValue {
  Slot slot = kSinkSlot;
  uint64_t (*base)(const Thread&) = nullptr;
  uint64_t offset = 0;
};

/// In bytes below the frame's base, which is where the caller's frame ends.
struct FrameShape {
  /// To the start of the `.local` variables.
  uint64_t depot = 0;
  uint64_t size = 0;
};

struct Routine {
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
  /// One for each instruction, and a last that returns.
  std::vector<Operation> operations;
  /// What a frame starts with.
  std::vector<Cell> cells = {{}, {1, 0}, {}};
  std::vector<FrameValue> frame_values;
  std::vector<Port> parameters;
  std::vector<Port> results;
  std::vector<Call> calls;
  /// Why some instructions cannot be run. That matters only if one is reached.
  std::vector<std::string> obstacles;

  /// The registers that the code uses. Of namesakes, the one in the outermost braces.
  std::unordered_map<std::string_view, Slot> registers;
  /// The offset of each `.local` variable in the depot.
  std::unordered_map<std::string_view, uint64_t> locals;
  FrameShape shape;
  /// The size of its own `.param` variables, and those of its calls.
  uint64_t parameter_bytes = 0;
};

}  // namespace plumbline::interpreter
