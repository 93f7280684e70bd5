#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::step {

constexpr size_t kExpressionLimit = 512;

/// What a debugger is asked to print: names, `.`, `->`, `*`, `[]` and round brackets.
struct Expression {
  enum class Kind : uint8_t {
    kName,
    /// Only as an index.
    kNumber,
    /// A member of the first part, or of what that points to.
    kMember,
    kDereference,
    /// An element's second part is the index.
    kElement,
  };

  Kind kind = Kind::kName;
  std::string name;
  int64_t number = 0;
  std::vector<Expression> parts;

  /// The variable that it starts from.
  const std::string& root() const { return parts.empty() ? name : parts.front().root(); }
};

/// Throws Error.
Expression parse_expression(std::string_view text);

bool is_identifier(std::string_view text);

}  // namespace plumbline::step
