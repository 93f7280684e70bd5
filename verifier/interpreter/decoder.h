#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "interpreter/names.h"
#include "interpreter/thread.h"
#include "ptx/operands.h"

namespace plumbline::interpreter {

/// Hands out the words of one mnemonic, and its operands in order. What is left over in the end is
/// not understood, and keeps the instruction from running. Each method may throw Error.
class Decoder {
 public:
  Decoder(Names& names, Routine& routine, const ptx::Instruction& instruction);

  std::string_view opcode() const { return opcode_; }
  std::string_view mnemonic() const { return instruction_.mnemonic->text; }
  /// Each of these takes what it finds.
  bool accept(std::string_view word);
  std::optional<uint8_t> choose(std::initializer_list<std::string_view> words);
  void ignore(std::initializer_list<std::string_view> words);
  void ignore_all();
  Type take_type();
  ptx::Space take_space();
  /// The last type, which stays. Nothing if there is none.
  std::optional<Type> last_type() const;
  /// Whether the words that are left, less the last, are just these: "lo.cc".
  bool accept_modifiers(std::string_view words);

  bool has_operand() const { return next_ < operands_.size(); }
  const ptx::Operand& peek() const;
  const ptx::Operand& take();
  Operand source(Type type) { return source(take(), type); }
  Operand source(const ptx::Operand& operand, Type type);
  Operand result(Type type) { return result(take(), type); }
  Operand result(const ptx::Operand& operand, Type type);
  /// `%r|%p`, where the predicate may be left out.
  std::vector<Operand> result_and_predicate(Type type);
  /// The lanes of a vector, or the one operand.
  std::vector<Operand> lanes(Type type, size_t count, bool are_results);
  /// Sets the base and the offset, for the space that the operation has.
  void address(Operation& operation);

  Names& names() { return names_; }
  Routine& routine() { return routine_; }
  uint32_t block() const { return instruction_.block; }

  void require_finished() const;

 private:
  Names& names_;
  Routine& routine_;
  const ptx::Instruction& instruction_;
  std::string_view opcode_;
  std::vector<std::string_view> words_;
  std::vector<ptx::Operand> operands_;
  size_t next_ = 0;
};

/// Each says whether the instruction is of its kind.
bool decode_integer(Decoder& in, Operation& operation);
bool decode_float(Decoder& in, Operation& operation);
bool decode_comparison(Decoder& in, Operation& operation);
bool decode_conversion(Decoder& in, Operation& operation);
bool decode_movement(Decoder& in, Operation& operation);
bool decode_atomic(Decoder& in, Operation& operation);
bool decode_control(Decoder& in, Operation& operation);
bool decode_collective(Decoder& in, Operation& operation);

/// Runs `compute` on the sources. A result is unwritten where it depends on such bits.
void run_computation(Thread& thread, const Operation& operation);
void run_return(Thread& thread, const Operation& operation);
/// How far the generic addresses of a space are from its own.
uint64_t window_of(ptx::Space space);

Routine decode(Program& program, const ptx::Module& module, const ptx::Function& function);

}  // namespace plumbline::interpreter
