#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/code.h"

namespace plumbline {

ParameterSet parameter_bit(size_t index);

/// Which parameters each named value is computed from, whatever the order of the code.
class ParameterFlow {
 public:
  void add_source(std::string_view name, ParameterSet parameters);
  void add_step(std::string_view from, std::string_view to);

  /// All that any of the names has.
  ParameterSet sources_of(std::span<const std::string_view> names) const;

 private:
  struct Value {
    ParameterSet sources = 0;
    std::vector<Value*> users;
  };

  static void spread(Value& start, ParameterSet parameters);

  std::unordered_map<std::string_view, Value> values_;
};

}  // namespace plumbline
