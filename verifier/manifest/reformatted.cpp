#include "manifest/reformatted.h"

#include <algorithm>

#include "source/masking.h"
#include "source/tokens.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// Less those that a formatter adds and removes.
std::vector<std::string_view> lasting_tokens(std::string_view code) {
  std::vector<std::string_view> kept;
  for (const Token& token : tokens_of(code, false)) {
    if (!contains(std::string_view("(),\""), token.text.front())) kept.push_back(token.text);
  }
  return kept;
}

}  // namespace

std::vector<std::pair<uint32_t, uint32_t>> statements_with(const SourceFile& file,
                                                           std::string_view function,
                                                           std::string_view text) {
  const std::string masked = mask_non_code(text, file.language());
  const std::vector<std::string_view> wanted = lasting_tokens(masked);
  std::vector<std::string_view> tokens;
  std::vector<uint32_t> lines;
  for (const uint32_t line : file.lines_of(function)) {
    std::ranges::copy(lasting_tokens(file.code_of(line, line)), std::back_inserter(tokens));
    lines.resize(tokens.size(), line);
  }
  // A bracket that had a line to itself may now be anywhere.
  const size_t length = std::max<size_t>(wanted.size(), 1);
  std::vector<std::pair<uint32_t, uint32_t>> statements;
  for (size_t at = 0; at + length <= tokens.size(); ++at) {
    if (!std::equal(wanted.begin(), wanted.end(), &tokens[at])) continue;
    const std::pair statement(file.statement_at(lines[at]).first,
                              file.statement_at(lines[at + length - 1]).second);
    if (statements.empty() || statements.back() != statement) statements.push_back(statement);
  }
  return statements;
}

}  // namespace plumbline
