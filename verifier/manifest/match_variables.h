#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "manifest/manifest.h"
#include "model/availability.h"
#include "model/compare_types.h"

namespace plumbline {

std::string_view to_string(ManifestVariable::Scope scope);
std::optional<ManifestVariable::Scope> parse_variable_scope(std::string_view name);
ManifestVariable::Scope scope_of(const Variable& variable, const Function& function);

/// As a promise's `function` has it.
std::string_view function_of(const Variable& variable);

struct BrokenPromise {
  const ManifestVariable* promise = nullptr;
  /// Null if there is none of that name.
  const Variable* variable = nullptr;
  /// A clause. Empty if it is only that the variable is there, or is not.
  std::string difference;

  std::string message() const;
};

/// Holds the variables of one function, and the globals that it can see, to promises.
class VariableMatcher {
 public:
  /// A snapshot does not promise that a line has code, nor that a cubin keeps a register there.
  VariableMatcher(const Function& function, bool is_snapshot);

  /// The variables that a promise may mean, in their order.
  std::vector<const Variable*> candidates_for(const ManifestVariable& promise) const;

  /// Where variables share a name, all those of one declaration must keep the promise.
  std::vector<BrokenPromise> match(const ManifestVariable& promise);
  /// For just this one.
  std::vector<BrokenPromise> match(const ManifestVariable& promise, const Variable& variable);

 private:
  std::vector<std::string> differences(const ManifestVariable& promise, const Variable& variable);
  void compare_lines(const ManifestVariable& promise, const Variable& variable,
                     std::vector<std::string>& found) const;

  const Function& function_;
  bool is_snapshot_;
  std::multimap<std::string_view, const Variable*> by_name_;
  /// By inlined call and line, since a helper's line has a stop in each of its calls.
  std::multimap<std::pair<decltype(Stop::call), uint32_t>, Stop> stops_;
  /// The differences of each pair of a pattern and a type.
  std::map<std::pair<const DebugType*, const DebugType*>, std::vector<std::string>>
      type_differences_;
};

}  // namespace plumbline
