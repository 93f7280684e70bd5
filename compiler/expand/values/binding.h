#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expand/values/value.h"

namespace plumbline::compiler {

struct Arguments {
  Values positional;
  std::vector<std::pair<std::string, Value>> keywords;
};

/// The keywords as a dict.
Value keywords_of(const Arguments& arguments);
/// `later` after a tuple of arguments and a dict of keywords, which it may override.
Arguments with_earlier(const Value& positional, const Value& keywords, Arguments later);

struct Parameter {
  std::string_view name;
  Passing passing = Passing::kEither;
  bool has_default = false;
};

/// Python's matching of arguments: a value for each parameter, or nothing where its default
/// applies. `*rest` gets a tuple and `**rest` a dict.
std::vector<std::optional<Value>> match_arguments(std::string_view function,
                                                  std::span<const Parameter> parameters,
                                                  Arguments arguments);

}  // namespace plumbline::compiler
