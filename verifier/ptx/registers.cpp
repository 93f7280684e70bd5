#include "ptx/registers.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "ptx/lexer.h"
#include "ptx/operands.h"
#include "support/text.h"

namespace plumbline::ptx {
namespace {

constexpr int kCopyLimit = 256;

constexpr auto kSignedOpcodes =
    std::to_array<std::string_view>({"cvt", "div", "rem", "shr", "setp", "min", "max"});

bool writes_first_operand(const Instruction& instruction) {
  const Mnemonic& mnemonic = *instruction.mnemonic;
  return !trim(instruction.operands).starts_with('[') &&
         (mnemonic.opcode == nullptr || mnemonic.is(Role::kCompute) ||
          mnemonic.is(Role::kArithmetic) || mnemonic.is(Role::kQuery) || mnemonic.is(Role::kLoad) ||
          mnemonic.is(Role::kAtomic));
}

/// The bits of a number, of which a negative one keeps 32.
std::optional<uint64_t> bits_of(std::string_view number) {
  if (number.starts_with("0f") || number.starts_with("0d"))
    return number_in<uint64_t>(number.substr(2), 16);
  const bool is_negative = number.starts_with('-');
  const std::optional<uint64_t> value = parse_integer(number.substr(is_negative ? 1 : 0));
  if (!value) return std::nullopt;
  const uint64_t bits = is_negative ? -*value : *value;
  return bits >> 31U == UINT64_MAX >> 31U ? bits & UINT32_MAX : bits;
}

bool is_same_value(std::string_view left, std::string_view right) {
  return left == right || (is_number(left) && is_number(right) && bits_of(left) == bits_of(right));
}

}  // namespace

bool is_number(std::string_view operand) {
  return operand.find_first_of("-0123456789") == 0;
}

std::string register_outline(const Function& function) {
  std::string text;
  for (const Instruction& instruction : function.instructions) {
    text += instruction.mnemonic->text;
    for (Lexer in(instruction.operands); !in.peek().is_end(); in.take()) {
      if (in.peek().text.starts_with('%')) text += in.peek().text;
    }
    text += '\n';
  }
  return text;
}

RegisterFlow::RegisterFlow(const Function& function)
    : function_(function), graph_(flow_graph(function)), predecessors_(graph_.size()) {
  for (uint32_t index = 0; index < graph_.size(); ++index) {
    for (const uint32_t next : graph_[index].successors) {
      predecessors_[next].push_back(index);
      if (next != index + 1) jumps_.push_back({graph_[index].end - 1, graph_[next].first});
    }
  }
  for (uint32_t at = 0; at < function.instructions.size(); ++at) {
    const Instruction& instruction = function.instructions[at];
    if (!writes_first_operand(instruction)) continue;
    if (instruction.operands.find_first_of("{|") != std::string_view::npos) {
      const std::vector<Operand> operands = parse_operands(instruction.operands);
      if (operands.empty()) continue;
      for (const std::string_view name : operands.front().names()) writes_[name].push_back({at});
      continue;
    }
    std::vector<std::string_view> operands = split(instruction.operands, ',');
    for (std::string_view& operand : operands) operand = trim(operand);
    const bool is_copy = operands.size() == 2 && instruction.mnemonic->text.starts_with("mov.");
    writes_[operands.front()].push_back({at, is_copy ? operands.back() : ""});
    note_sign_uses(at, std::span(operands).subspan(1));
  }
}

void RegisterFlow::note_sign_uses(uint32_t at, std::span<const std::string_view> operands) {
  const std::string_view text = function_.instructions[at].mnemonic->text;
  const std::string_view opcode = text.substr(0, text.find('.'));
  const std::string_view type = text.substr(text.rfind('.') + 1);
  // Narrow values are widened in several steps, which say nothing of their sign.
  if (!contains(kSignedOpcodes, opcode) || operands.empty() ||
      (type != "s32" && type != "u32" && type != "s64" && type != "u64") ||
      text.starts_with("setp.eq") || text.starts_with("setp.ne"))
    return;
  const bool is_conversion = opcode == "cvt";
  const bool widens = type.ends_with("32") && text.find("64.") != std::string_view::npos;
  if (is_conversion && !widens && text.find(".f") == std::string_view::npos) return;
  for (const std::string_view name : opcode == "shr" ? operands.first(1) : operands)
    sign_uses_[name].push_back({at, type.starts_with('s'), is_conversion});
}

std::span<const RegisterFlow::Write> RegisterFlow::writes(std::string_view name) const {
  const auto found = writes_.find(name);
  return found != writes_.end() ? found->second : std::span<const Write>();
}

std::span<const Code::SignUse> RegisterFlow::sign_uses(std::string_view name) const {
  const auto found = sign_uses_.find(name);
  return found != sign_uses_.end() ? found->second : std::span<const Code::SignUse>();
}

const RegisterFlow::Write* RegisterFlow::origin(std::string_view name) const {
  for (int step = 0; step < kCopyLimit; ++step) {
    const std::span<const Write> own = writes(name);
    if (own.size() != 1) return nullptr;
    name = own.front().source;
    if (writes(name).empty()) return own.data();
  }
  return nullptr;
}

const RegisterFlow::Write* RegisterFlow::last_write(std::string_view name, uint32_t first,
                                                    uint32_t end) const {
  const std::span<const Write> own = writes(name);
  const auto after = std::ranges::lower_bound(own, end, {}, &Write::at);
  return after != own.begin() && (after - 1)->at >= first ? &*(after - 1) : nullptr;
}

RegisterFlow::Outcome RegisterFlow::trace(uint32_t first, uint32_t end, std::string_view& old,
                                          std::string_view& fresh) const {
  while (!is_same_value(old, fresh)) {
    // A register that nothing writes stands for a variable with no value yet.
    if (old.starts_with('%') && writes(old).empty()) return Outcome::kSame;
    if (writes(old).empty() && writes(fresh).empty()) return Outcome::kDiffers;
    const Write* of_old = last_write(old, first, end);
    const Write* of_fresh = last_write(fresh, first, end);
    if (of_old == nullptr && of_fresh == nullptr) return Outcome::kOpen;
    const bool is_old_later =
        of_fresh == nullptr || (of_old != nullptr && of_old->at > of_fresh->at);
    const Write& write = is_old_later ? *of_old : *of_fresh;
    if (!function_.instructions[write.at].guard.empty()) return Outcome::kSame;
    if (write.source.empty()) return Outcome::kDiffers;
    (is_old_later ? old : fresh) = write.source;
    end = write.at;
  }
  return Outcome::kSame;
}

bool RegisterFlow::may_differ(uint32_t at, std::string_view old, std::string_view fresh,
                              SearchBudget& budget) const {
  using State = std::tuple<uint32_t, std::string_view, std::string_view>;
  const auto block = static_cast<uint32_t>(
      std::ranges::upper_bound(graph_, at, {}, &BasicBlock::end) - graph_.begin());
  std::vector<State> pending = {{block, old, fresh}};
  std::set<State> seen;
  while (!pending.empty() && budget.spend(1)) {
    auto [index, left, right] = pending.back();
    pending.pop_back();
    const Outcome outcome = trace(graph_[index].first, graph_[index].end, left, right);
    if (outcome == Outcome::kDiffers ||
        (outcome == Outcome::kOpen && index == 0 && is_number(left)))
      return true;
    if (outcome == Outcome::kSame) continue;
    for (const uint32_t before : predecessors_[index]) {
      if (seen.emplace(before, left, right).second) pending.emplace_back(before, left, right);
    }
  }
  return false;
}

}  // namespace plumbline::ptx
