#include "readers/llvm_ir/statements.h"

#include <array>
#include <string>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

constexpr auto kEntityKeywords =
    std::to_array<std::string_view>({"source_filename", "target", "define", "declare", "attributes",
                                     "module", "uselistorder", "uselistorder_bb"});

/// The keywords that may stand with no result before them, and never inside another instruction.
constexpr auto kStatementKeywords = std::to_array<std::string_view>(
    {"store", "br", "ret", "call", "tail", "musttail", "notail", "switch", "unreachable", "fence",
     "load", "atomicrmw", "cmpxchg", "invoke", "callbr", "indirectbr", "resume", "uselistorder"});

bool starts_statement(const Scanner& in, const std::vector<Token>& statement) {
  const Token& next = in.peek();
  const Token& last = statement.back();
  if (next == "," || last == "," || last == "=") return false;
  if (next == "}" || in.peek_second() == ":" || next.text.starts_with("#dbg_")) return true;
  if (next.text.starts_with('%')) return in.peek_second() == "=";
  // Attachments come last, so whatever follows them is new, even an opcode of a later LLVM.
  const bool ends_in_attachment = statement.size() > 2 && last.text.starts_with('!') &&
                                  statement[statement.size() - 2].text.starts_with('!') &&
                                  next.bracket_step() == 0;
  return ends_in_attachment ||
         (contains(kStatementKeywords, next.text) && !last.text.ends_with("tail"));
}

/// Takes tokens until `ends` says so outside all brackets.
template <typename Ends>
void read_until(Scanner& in, std::vector<Token>& tokens, const Ends& ends) {
  tokens.assign({in.take()});
  for (int open = tokens.front().bracket_step(); open > 0 || (open == 0 && !ends());) {
    if (in.peek().is_end()) fail("truncated: line {} has no end", tokens.front().line);
    open += tokens.emplace_back(in.take()).bracket_step();
  }
}

void read_heading(Scanner& in, std::vector<Token>& heading) {
  bool has_name = false;
  read_until(in, heading, [&] {
    has_name = has_name || heading.back().text.starts_with('@');
    return has_name && in.peek() == "{";
  });
  if (!has_name || in.peek() != "{") fail("line {}: a bracket closes nothing", heading.back().line);
  heading.push_back(in.take());
}

}  // namespace

bool starts_entity(const Token& token, const Token& after) {
  if (after == "=" && token.text.size() > 1 && contains(std::string_view("@%$!^"), token.text[0]))
    return true;
  return contains(kEntityKeywords, token.text) && after != "(" && after != ":";
}

void read_entity(Scanner& in, std::vector<Token>& entity) {
  if (in.peek() == "define") return read_heading(in, entity);
  read_until(in, entity, [&] {
    const bool ends_node = entity.front().text.starts_with('!') && entity.back().bracket_step() < 0;
    return ends_node || in.peek().is_end() || starts_entity(in.peek(), in.peek_second());
  });
}

void read_statement(Scanner& in, std::vector<Token>& statement) {
  if (in.peek_second() == ":") return statement.assign({in.take(), in.take()});
  read_until(in, statement, [&] { return in.peek().is_end() || starts_statement(in, statement); });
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
    const std::optional<uint64_t> byte = word.size() >= 3 && word.front() == '\\'
                                             ? parse_number("0x" + std::string(word.substr(1, 2)))
                                             : std::nullopt;
    plain += byte ? static_cast<char>(*byte) : word.front();
    const size_t plain_length = word.starts_with("\\\\") ? 2 : 1;
    word.remove_prefix(byte ? 3 : plain_length);
  }
  return plain;
}

}  // namespace plumbline::llvm_ir
