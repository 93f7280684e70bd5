#pragma once

#include <utility>
#include <vector>

#include "links/variable_pairs.h"
#include "model/artifact.h"

namespace plumbline {

/// The variables that a function in full mode answers for, with what several rules ask of them.
struct JudgedVariables {
  /// `earlier` may be null. One function of each unit has the globals too.
  JudgedVariables(const Function& function, const Function* earlier, bool with_globals);

  std::vector<const Variable*> all;
  /// Each type that they lead to, with the first variable that does.
  std::vector<std::pair<const DebugType*, const Variable*>> types;
  /// Whether the earlier stage is in full mode too. If not, there are no pairs.
  bool has_earlier = false;
  std::vector<VariablePair> pairs;
  /// An optimiser may have dropped locations, changed types and merged slots.
  bool is_optimised = false;
};

/// Whether any of its functions has a variable.
bool describes_variables(const Artifact& artifact);

std::vector<const Storage*> undescribed_shared_symbols(const Artifact& artifact);

/// Less those that are no values of the program.
std::vector<const Variable*> variables_to_judge(const Function& function, bool with_globals);

/// With no generated C++ in between, so that its variables are those of the Python.
bool is_compiled_from_python(const Function& function);

}  // namespace plumbline
