#include "readers/llvm_ir/statements.h"

#include <array>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

/// `invoke` and `landingpad` are printed on several lines.
constexpr auto kContinuations =
    std::to_array<std::string_view>({"to", "cleanup", "catch", "filter", ","});

bool ends_before(const text::Scanner& in, const std::vector<Token>& statement) {
  const Token& next = in.peek();
  if (next.is_end() || next == "}") return true;
  if (next.line == statement.back().line || statement.back() == ",") return false;
  if (!contains(kContinuations, next.text)) return true;
  text::Scanner ahead = in;
  ahead.take();
  return ahead.peek() == ":";  // A label of that name.
}

}  // namespace

void read_statement(text::Scanner& in, std::vector<Token>& statement) {
  statement.assign({in.take()});
  const bool is_definition = statement.front() == "define";
  bool has_name = false;
  int open = statement.front().bracket_step();
  while (open > 0 || (open == 0 && (is_definition || !ends_before(in, statement)))) {
    if (in.peek().is_end()) fail("truncated: line {} has no end", statement.front().line);
    const Token& token = statement.emplace_back(in.take());
    if (is_definition && has_name && open == 0 && token == "{") return;
    has_name = has_name || token.text.starts_with('@');
    open += token.bracket_step();
  }
  if (is_definition) fail("line {}: a bracket closes nothing", statement.back().line);
}

std::vector<Tokens> split_at_commas(Tokens tokens) {
  std::vector<Tokens> parts;
  while (!tokens.empty()) {
    const Tokens rest = find_outside_brackets(tokens, [](const Token& one) { return one == ","; });
    parts.push_back(tokens.first(tokens.size() - rest.size()));
    tokens = rest.subspan(rest.empty() ? 0 : 1);
  }
  return parts;
}

Tokens enclosed(Tokens tokens) {
  int open = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    open += tokens[at].bracket_step();
    if (open <= 0) return at == 0 ? Tokens() : tokens.subspan(1, at - 1);
  }
  return {};
}

std::string unquoted(std::string_view word) {
  if (word.starts_with('@') || word.starts_with('%') || word.starts_with('!')) {
    word.remove_prefix(1);
  }
  if (word.size() < 2 || !word.starts_with('"')) return std::string(word);
  word = word.substr(1, word.size() - 2);
  std::string plain;
  while (!word.empty()) {
    const std::optional<uint64_t> byte =
        word.size() >= 3 && word.front() == '\\'
            ? text::parse_number("0x" + std::string(word.substr(1, 2)))
            : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : word.front();
    const size_t plain_length = word.starts_with("\\\\") ? 2 : 1;
    word.remove_prefix(byte ? 3 : plain_length);
  }
  return plain;
}

}  // namespace plumbline::llvm_ir
