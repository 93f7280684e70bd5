#include "links/variable_pairs.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace plumbline {
namespace {

/// Each pass leaves more out of the key than the one before.
enum class Strictness : uint8_t { kAll, kAnyLine, kAnyCall };

using VariableKey = std::tuple<std::string_view, std::string_view, size_t, uint32_t, bool>;

VariableKey variable_key(const Function& function, const Variable& variable,
                         Strictness strictness) {
  const bool is_own =
      variable.owner == nullptr || (variable.owner == function.debug.subprogram && !variable.call);
  const Chain* path = variable.call ? function.debug.scopes[*variable.call].call_path : nullptr;
  const bool is_strict = strictness == Strictness::kAll;
  return {variable.name, is_own ? std::string_view() : plain_function_name(variable.owner->name),
          strictness != Strictness::kAnyCall ? hash_of_lines(path) : 0,
          is_strict ? variable.line : 0, is_strict && variable.argument != 0};
}

}  // namespace

std::vector<VariablePair> pair_variables(const VariableSide& earlier, const VariableSide& later) {
  std::vector<VariablePair> pairs;
  pairs.reserve(earlier.variables.size());
  for (const Variable* variable : earlier.variables) pairs.push_back({variable});
  std::vector<const Variable*> waiting(later.variables.begin(), later.variables.end());
  for (const Strictness strictness :
       {Strictness::kAll, Strictness::kAnyLine, Strictness::kAnyCall}) {
    std::multimap<VariableKey, size_t> by_key;
    for (size_t index = 0; index < waiting.size(); ++index)
      by_key.emplace(variable_key(later.function, *waiting[index], strictness), index);
    for (VariablePair& pair : pairs) {
      if (pair.later != nullptr || by_key.empty()) continue;
      const VariableKey key = variable_key(earlier.function, *pair.earlier, strictness);
      const auto first = by_key.lower_bound(key);
      if (first == by_key.end() || first->first != key) continue;
      pair.later = std::exchange(waiting[first->second], nullptr);
      by_key.erase(first);
    }
    std::erase(waiting, nullptr);
  }
  for (const Variable* variable : waiting) pairs.push_back({nullptr, variable});
  return pairs;
}

}  // namespace plumbline
