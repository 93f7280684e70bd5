#include "ptx/operands.h"

#include <utility>

#include "ptx/lexer.h"

namespace plumbline::ptx {
namespace {

constexpr int kOperandDepthLimit = 16;

class OperandParser {
 public:
  explicit OperandParser(std::string_view text) : in_(text) {}

  /// Up to a closing bracket, or the end.
  std::vector<Operand> read_list(int depth) {
    std::vector<Operand> operands;
    while (!is_at_closer()) {
      if (!in_.accept(",")) operands.push_back(read_expression(depth));
    }
    return operands;
  }

 private:
  bool is_at_closer() const { return in_.peek().is_end() || in_.peek().bracket_step() < 0; }

  Token take() {
    const Token token = in_.take();
    end_ = token.text.end();
    return token;
  }

  Operand read_expression(int depth) {
    const char* start = in_.peek().text.begin();
    Operand expression;
    bool has_operator = false;
    while (!is_at_closer() && in_.peek() != ",") {
      const Token first = take();
      const bool is_bracket = first.bracket_step() > 0 && depth < kOperandDepthLimit;
      if (is_bracket || first.is_name() || first.is_number()) {
        expression.parts.push_back(read_term(first, depth));
      } else {
        has_operator = true;
      }
    }
    if (!has_operator && expression.parts.size() == 1) return std::move(expression.parts.front());
    expression.text = {start, end_};
    return expression;
  }

  Operand read_term(const Token& first, int depth) {
    Operand term{first.is_number() ? Operand::Kind::kNumber : Operand::Kind::kName};
    if (first.bracket_step() > 0) {
      term.kind = first == "[" ? Operand::Kind::kAddress : Operand::Kind::kVector;
      if (first == "(") term.kind = Operand::Kind::kList;
      term.parts = read_list(depth + 1);
      take();
    }
    while (in_.peek().is_dotted()) take();
    term.text = {first.text.begin(), end_};
    return term;
  }

  Lexer in_;
  const char* end_ = nullptr;
};

void add_names(const Operand& operand, std::vector<std::string_view>& names) {
  if (operand.kind == Operand::Kind::kName)
    names.push_back(operand.text.substr(0, operand.text.find('.')));
  for (const Operand& part : operand.parts) add_names(part, names);
}

bool is_symbol(const Token& token) {
  return token.is_name() && !token.text.starts_with('%');
}

}  // namespace

std::vector<std::string_view> Operand::names() const {
  std::vector<std::string_view> found;
  add_names(*this, found);
  return found;
}

std::vector<Operand> parse_operands(std::string_view text) {
  return OperandParser(text).read_list(0);
}

size_t hash_of(const Instruction& instruction) {
  const std::hash<std::string_view> hash;
  size_t total = hash(instruction.mnemonic->text) + hash(instruction.guard);
  for (Lexer lexer(instruction.operands);;) {
    const Token token = lexer.take();
    if (token.is_end()) return total;
    total = total * 31 + (is_symbol(token) ? 0 : hash(token.text));
  }
}

bool same_instruction(const Instruction& left, const Instruction& right) {
  if (left.mnemonic->text != right.mnemonic->text || left.guard != right.guard ||
      left.is_guard_negated != right.is_guard_negated)
    return false;
  if (left.operands == right.operands) return true;
  for (Lexer ours(left.operands), theirs(right.operands);;) {
    const Token one = ours.take();
    const Token other = theirs.take();
    if (one.text != other.text && !(is_symbol(one) && is_symbol(other))) return false;
    if (one.is_end()) return true;
  }
}

}  // namespace plumbline::ptx
