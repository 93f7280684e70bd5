#include "interpreter/decoder.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace plumbline::interpreter {
namespace {

constexpr std::array kDecoders = {decode_movement,   decode_control, decode_comparison,
                                  decode_conversion, decode_atomic,  decode_collective,
                                  decode_float,      decode_integer};

void run_obstacle(Thread& thread, const Operation& operation) {
  throw Error(thread.frame().routine->obstacles[operation.offset]);
}

Operation decode_instruction(Names& names, Routine& routine, const ptx::Instruction& instruction) {
  Operation operation;
  try {
    if (!instruction.guard.empty()) {
      operation.guard = {names.find(instruction.guard, instruction.block, kPredicateType).slot,
                         kPredicateType, instruction.is_guard_negated};
    }
    Decoder in(names, routine, instruction);
    if (std::ranges::none_of(kDecoders, [&](const auto& one) { return one(in, operation); }))
      fail("the interpreter lacks this instruction");
    in.require_finished();
    return operation;
  } catch (const Error& error) {
    routine.obstacles.push_back(fmt::format(
        "{} cannot be run: {}", abbreviate(instruction.mnemonic->text, 200), error.what()));
    return {.run = run_obstacle, .guard = operation.guard, .offset = routine.obstacles.size() - 1};
  }
}

}  // namespace

Decoder::Decoder(Names& names, Routine& routine, const ptx::Instruction& instruction)
    : names_(names),
      routine_(routine),
      instruction_(instruction),
      words_(split(instruction.mnemonic->text, '.')),
      operands_(ptx::parse_operands(instruction.operands)) {
  if (words_.empty()) return;
  opcode_ = words_.front();
  words_.erase(words_.begin());
}

bool Decoder::accept(std::string_view word) {
  const auto found = std::ranges::find(words_, word);
  if (found == words_.end()) return false;
  words_.erase(found);
  return true;
}

std::optional<uint8_t> Decoder::choose(std::initializer_list<std::string_view> words) {
  const auto* found =
      std::ranges::find_if(words, [&](std::string_view one) { return accept(one); });
  return found != words.end() ? std::optional<uint8_t>(found - words.begin()) : std::nullopt;
}

void Decoder::ignore(std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) accept(word);
}

void Decoder::ignore_all() {
  words_.clear();
  next_ = operands_.size();
}

Type Decoder::take_type() {
  for (const std::string_view word : words_) {
    if (const std::optional<Type> type = type_named(word); type && accept(word)) return *type;
  }
  fail("the interpreter lacks its type");
}

std::optional<Type> Decoder::last_type() const {
  return words_.empty() ? std::nullopt : type_named(words_.back());
}

ptx::Space Decoder::take_space() {
  using enum ptx::Space;
  constexpr std::array kSpaces = {kGlobal, kLocal, kConst, kShared,
                                  kShared, kParam, kParam, kParam};
  const std::optional<uint8_t> chosen = choose({"global", "local", "const", "shared", "shared::cta",
                                                "param", "param::entry", "param::func"});
  return chosen ? kSpaces.at(*chosen) : kGeneric;
}

bool Decoder::accept_modifiers(std::string_view words) {
  if (words_.empty() || join(std::span(words_).first(words_.size() - 1), ".") != words)
    return false;
  words_.erase(words_.begin(), words_.end() - 1);
  return true;
}

const ptx::Operand& Decoder::peek() const {
  if (!has_operand()) fail("it has too few operands");
  return operands_[next_];
}

const ptx::Operand& Decoder::take() {
  const ptx::Operand& operand = peek();
  ++next_;
  return operand;
}

Operand Decoder::source(const ptx::Operand& operand, Type type) {
  const bool is_negated = type == kPredicateType && operand.text.starts_with('!');
  const std::string_view text = trim(operand.text.substr(is_negated ? 1 : 0));
  return {names_.find(text, block(), type).slot, type, is_negated};
}

Operand Decoder::result(const ptx::Operand& operand, Type type) {
  if (operand.text == "_") return {kSinkSlot, type};
  const Names::Meaning meaning = names_.find(operand.text, block(), type);
  if (!meaning.is_register()) fail("{} is no register", abbreviate(operand.text, 200));
  return {meaning.slot, type};
}

std::vector<Operand> Decoder::result_and_predicate(Type type) {
  const ptx::Operand& both = take();
  if (both.kind != ptx::Operand::Kind::kExpression || both.parts.size() != 2)
    return {result(both, type), {kSinkSlot, kPredicateType}};
  return {result(both.parts[0], type), result(both.parts[1], kPredicateType)};
}

std::vector<Operand> Decoder::lanes(Type type, size_t count, bool are_results) {
  const ptx::Operand& whole = take();
  const std::span<const ptx::Operand> parts =
      whole.kind == ptx::Operand::Kind::kVector ? std::span(whole.parts) : std::span(&whole, 1);
  if (parts.size() != count) fail("it needs {}", counted(count, "lane"));
  std::vector<Operand> operands;
  for (const ptx::Operand& part : parts)
    operands.push_back(are_results ? result(part, type) : source(part, type));
  return operands;
}

void Decoder::address(Operation& operation) {
  const ptx::Operand& whole = take();
  if (whole.kind != ptx::Operand::Kind::kAddress || whole.parts.size() != 1)
    fail("{} is no address", abbreviate(whole.text, 200));
  const std::string_view text = whole.parts.front().text;
  const size_t sign = std::min(text.find_first_of("+-", 1), text.size());
  const Names::Meaning base = names_.find(trim(text.substr(0, sign)), block(), kU64);
  operation.base = {base.slot, base.is_register() && base.declaration->size() == 4 ? kU32 : kU64};
  if (sign < text.size()) {
    const Names::Meaning offset =
        names_.find(trim(text.substr(text[sign] == '+' ? sign + 1 : sign)), block(), kU64);
    const Cell value = routine_.cells[offset.slot];
    if (value.unwritten != 0) fail("the offset of an address is no number");
    operation.offset = value.bits;
  }
  if (operation.space == ptx::Space::kGeneric && base.declaration != nullptr && !base.is_register())
    operation.space = base.declaration->space;
}

void Decoder::require_finished() const {
  if (!words_.empty()) fail("the interpreter lacks .{}", abbreviate(words_.front(), 200));
  if (has_operand()) fail("it has more operands than the interpreter knows");
}

void run_computation(Thread& thread, const Operation& operation) {
  Inputs inputs = {};
  Inputs unwritten = {};
  uint64_t any_unwritten = 0;
  for (size_t index = 0; index < operation.sources.size(); ++index) {
    const Cell cell = thread.read(operation.sources[index]);
    inputs[index] = cell.bits;
    unwritten[index] = cell.unwritten;
    any_unwritten |= cell.unwritten;
  }
  for (size_t index = 0; index < operation.results.size(); ++index) {
    const Compute compute = operation.compute[index];
    Cell cell{compute(operation, inputs), any_unwritten != 0 ? UINT64_MAX : 0};
    if (any_unwritten != 0 && operation.is_bitwise) {
      // A bit is known if it is the same with all unwritten ones set, and with all cleared.
      Inputs set = inputs;
      Inputs cleared = inputs;
      for (size_t source = 0; source < inputs.size(); ++source) {
        set[source] |= unwritten[source];
        cleared[source] &= ~unwritten[source];
      }
      cell.unwritten = compute(operation, set) ^ compute(operation, cleared);
    }
    thread.write(operation.results[index], cell);
  }
}

uint64_t window_of(ptx::Space space) {
  if (space == ptx::Space::kShared) return kSharedWindow;
  return space == ptx::Space::kLocal ? kLocalWindow : 0;
}

Routine decode(Program& program, const ptx::Module& module, const ptx::Function& function) {
  Routine routine{&module, &function};
  Names names(program, routine);
  routine.operations.reserve(function.instructions.size() + 1);
  for (const ptx::Instruction& instruction : function.instructions)
    routine.operations.push_back(decode_instruction(names, routine, instruction));
  routine.operations.push_back({.run = run_return});
  return routine;
}

}  // namespace plumbline::interpreter
