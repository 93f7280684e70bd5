#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expand/value.h"

namespace plumbline::compiler {

struct Arguments {
  Values positional;
  std::vector<std::pair<std::string, Value>> keywords;
};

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
