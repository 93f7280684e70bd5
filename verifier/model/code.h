#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/constant.h"

namespace plumbline {

enum class InstructionKind : uint8_t {
  kOther,
  kLoad,
  kStore,
  kAtomic,
  kAssert,
  kPrint,
  kCall,
  /// Machine code that writes global memory: part of a store, an atomic or a print.
  kWrite,
  /// Machine code that traps: part of an assert.
  kTrap,
};

std::string_view to_string(InstructionKind kind);
/// A kind of operation; not `write` or `trap`.
std::optional<InstructionKind> parse_operation_kind(std::string_view name);

/// The kind of machine code that an operation causes: kWrite, kTrap or kOther.
InstructionKind effect_of(InstructionKind operation);

/// A bit for each of a function's first 63 parameters.
using ParameterSet = uint64_t;
/// The last bit: a later parameter, or a pointer that came from memory or from a call.
constexpr ParameterSet kAnyPointer = ParameterSet{1} << 63;

/// A function's code in the real form of its format, which each reader derives from this. It
/// answers questions about an instruction, by its index, and works each answer out on demand. A
/// format that cannot tell keeps the answer given here.
class Code {
 public:
  using Index = uint32_t;

  /// An instruction that reads an integer in a way that depends on its sign.
  struct SignUse {
    Index at = 0;
    bool is_signed = false;
    /// It widens the value or makes a float of it, which the type of the value alone decides.
    bool is_conversion = false;
  };

  virtual ~Code() = default;

  /// The symbol that a call names. Empty if it is indirect.
  virtual std::string_view callee(Index /*at*/) const { return {}; }
  virtual const Constant* constant(Index /*at*/) const { return nullptr; }
  virtual bool is_terminator(Index /*at*/) const { return false; }
  virtual bool is_barrier(Index /*at*/) const { return false; }
  /// Float arithmetic. One such operation may fuse with its caller's.
  virtual bool is_arithmetic(Index /*at*/) const { return false; }
  /// An access through a pointer that may or may not lead to global memory.
  virtual bool is_generic(Index /*at*/) const { return false; }
  /// How many instructions it has, less those that only enter, leave or pad the function.
  virtual size_t work(Index at) const { return is_terminator(at) ? 0 : 1; }

  /// No branch, loop, early return or assert can keep it from running.
  virtual bool always_runs(Index /*at*/) const { return false; }
  /// A loop counts as inside itself.
  virtual bool is_in_loop(Index /*at*/) const { return false; }
  /// Work that must leave instructions: outside any `if`, not cheap, and needed by an effect.
  virtual bool does_lasting_work(Index /*at*/) const { return false; }
  /// A view of a tensor that is not known at launch. The kernel may have to write its TMA
  /// descriptor to global memory.
  virtual bool builds_descriptor(Index /*at*/) const { return false; }
  /// The parameters that the address of an access, or the arguments of a call, are computed from.
  virtual ParameterSet address_sources(Index /*at*/) const { return 0; }

  virtual bool is_inline_assembly(Index /*at*/) const { return false; }
  /// The mnemonics of the whole piece of inline assembly that it is, or is a part of.
  virtual std::string_view assembly_mnemonics(Index /*at*/) const { return {}; }
  /// How many lines the text of that piece had.
  virtual uint32_t assembly_lines(Index /*at*/) const { return 0; }
  /// If its location was written inside such a piece: after how many lines of the text.
  virtual uint32_t lines_into_assembly(Index /*at*/) const { return 0; }

  /// The line of the PTX that a cubin embeds. Kept only for an effect, or where that has a kind.
  virtual uint32_t ptx_line(Index /*at*/) const { return 0; }
  /// The kind of the instruction on that line.
  virtual InstructionKind ptx_kind(Index /*at*/) const { return InstructionKind::kOther; }
  /// The Tile IR operations that tileiras lists beside its output, less `yield` and `continue`.
  virtual std::span<const std::string> listed_operations() const { return {}; }
  /// An index into those.
  virtual std::optional<uint32_t> mapped_operation(Index /*at*/) const { return std::nullopt; }

  /// Nothing if the format does not say.
  virtual std::optional<size_t> parameter_count() const { return std::nullopt; }
  virtual ParameterSet pointer_parameters() const { return 0; }
  virtual bool returns_value() const { return false; }
  /// How a register is used. In LLVM IR also a slot, and a value that passes through one.
  virtual std::span<const SignUse> sign_uses(std::string_view /*name*/) const { return {}; }
  /// Whether an operand names this symbol of data.
  virtual bool mentions(std::string_view /*symbol*/) const { return false; }

  /// The opcodes and the flow, with no symbol, number or location. Snapshots store its digest.
  virtual std::string outline() const { return {}; }
};

/// For an instruction that stands only for a location.
inline const Code kNoCode;

}  // namespace plumbline
