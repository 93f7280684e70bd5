#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "syntax/source_file.h"

namespace plumbline::compiler {

enum class TokenKind : uint8_t {
  kName,
  /// A keyword or an operator.
  kReserved,
  kNumber,
  kString,
  /// The prefix and opening quote of an f-string. Text and replacement fields follow.
  kFormatBegin,
  kFormatText,
  kFormatEnd,
  // The rest are layout, and no part of any node's span.
  kNewline,
  kIndent,
  kDedent,
  kEnd,
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  /// A part of the file's text.
  std::string_view text;
  Span span;
};

/// The last token is kEnd. Throws Diagnostic.
std::vector<Token> tokenize(const SourceFile& file);

/// Whether the prefix of a string token has this letter, in either case.
bool has_prefix(std::string_view token, char lower_case);

}  // namespace plumbline::compiler
