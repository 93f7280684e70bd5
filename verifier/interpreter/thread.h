#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "interpreter/program.h"
#include "support/error.h"

namespace plumbline::interpreter {

using Extents = std::array<uint32_t, 3>;

constexpr uint32_t kWarpSize = 32;
/// Local addresses. The stack grows down from its top, and `.param` variables of calls up from
/// their base.
constexpr uint64_t kStackTop = 0xfffd00;
constexpr uint64_t kStackLimit = uint64_t{512} * 1024;
constexpr uint64_t kParameterBase = 0x100000;

/// The kernel has ended itself, by a `trap` or a failed assert.
class Trap : public Error {
 public:
  using Error::Error;
};

/// What the threads of a block know in common.
struct BlockContext {
  Program& program;
  Extents grid;
  Extents extents;
  Extents index = {};
  /// The steps of all threads so far. The clock registers read it.
  uint64_t steps = 0;
  /// What `printf` has written, and nobody has taken yet.
  std::string printed;
};

/// One call of a function.
struct CallFrame {
  const Routine* routine = nullptr;
  std::vector<Cell> cells;
  /// The instruction in hand, and the one to come.
  uint32_t at = 0;
  uint32_t next = 0;
  /// Local addresses. For a kernel, `parameters` is a global one.
  uint64_t base = 0;
  uint64_t parameters = 0;
  /// Where its `.param` variables start, those of a kernel's parameters aside.
  uint64_t own_parameters = 0;
  /// In a thread that is watched: the step at which each instruction last ran, or 0.
  std::vector<uint64_t> visits;

  uint64_t depot() const { return base - routine->shape.depot; }
  uint64_t stack_pointer() const { return base - routine->shape.size; }
};

class Thread {
 public:
  enum class State : uint8_t {
    kRunning,
    /// Each waits with the instruction in hand.
    kAtBarrier,
    kInWarpOperation,
    kFinished,
  };

  /// An address in its region's own space.
  struct Place {
    Region* region = nullptr;
    uint64_t address = 0;
  };

  Thread(BlockContext& block, uint32_t number, const Routine& kernel);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  BlockContext& block() const { return block_; }
  /// Within its block, with x the fastest.
  uint32_t number() const { return number_; }
  Extents index() const;

  /// The kernel's first.
  std::span<const CallFrame> frames() const { return frames_; }
  CallFrame& frame() { return frames_.back(); }
  const Operation& operation() const {
    return frames_.back().routine->operations[frames_.back().at];
  }
  void enter(const Routine& routine);
  void leave();

  Cell read(const Operand& operand) const {
    const Cell& cell = cells_[operand.slot];
    return {operand.type.extend(operand.is_negated ? ~cell.bits : cell.bits),
            operand.type.extend(cell.unwritten)};
  }
  void write(const Operand& operand, Cell cell) {
    cells_[operand.slot] = {operand.type.extend(cell.bits), operand.type.extend(cell.unwritten)};
  }

  /// The region is null unless it holds all those bytes.
  Place locate(ptx::Space space, uint64_t address, uint64_t size);
  /// Throws Error for an access that is out of bounds, misaligned, or a write to a constant.
  Place access(ptx::Space space, uint64_t address, uint64_t size, bool writes);
  /// The port's bytes, eight to a cell.
  std::vector<Cell> read(const Port& port);
  void write(const Port& port, std::span<const Cell> cells);

  const Region& stack() const { return stack_; }

  State state = State::kRunning;

 private:
  Place nearest(ptx::Space space, uint64_t address);
  void grow_stack(uint64_t lowest);

  BlockContext& block_;
  uint32_t number_;
  std::vector<CallFrame> frames_;
  Cell* cells_ = nullptr;
  Region stack_{"the stack", kStackTop};
  Region parameters_{"the parameters of calls", kParameterBase};
  uint64_t claimed_ = 0;
};

}  // namespace plumbline::interpreter
