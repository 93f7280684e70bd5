#include "manifest/match_variables.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline {
namespace {

constexpr auto kScopeNames = std::to_array<std::string_view>({"function", "block", "global"});

bool is_on(const FramePattern& frame, const SourcePath* file, uint32_t line) {
  return frame.allows_line(line) &&
         (!frame.file || (file != nullptr && share_trailing_components(*frame.file, file->normal)));
}

std::string line_text(const FramePattern& frame) {
  return frame.anchor.empty() ? fmt::format("line {}", frame.line.value_or(0))
                              : '"' + abbreviate(frame.anchor, 60) + '"';
}

/// Where the code puts it, as LLVM IR leaves the class to the back end.
AddressClass memory_of(const Variable& variable) {
  if (variable.address_class != AddressClass::kNone || variable.locations.empty())
    return variable.address_class;
  const Storage& storage = variable.locations.front().storage;
  return storage.kind == Storage::Kind::kRegister ? AddressClass::kRegister : storage.space;
}

std::string argument_text(uint32_t argument) {
  return argument != 0 ? fmt::format("parameter {}", argument) : "a local";
}

}  // namespace

std::string_view to_string(ManifestVariable::Scope scope) {
  return kScopeNames.at(static_cast<size_t>(scope));
}

std::optional<ManifestVariable::Scope> parse_variable_scope(std::string_view name) {
  return enum_named<ManifestVariable::Scope>(kScopeNames, name);
}

ManifestVariable::Scope scope_of(const Variable& variable, const Function& function) {
  if (variable.owner == nullptr) return ManifestVariable::Scope::kGlobal;
  if (!variable.scope || variable.scope == variable.call) return ManifestVariable::Scope::kFunction;
  // nvcc puts the whole body in a block of its own.
  const bool is_body = function.debug.unit->is_of_nvcc() &&
                       function.debug.scopes[*variable.scope].parent == variable.call;
  return is_body ? ManifestVariable::Scope::kFunction : ManifestVariable::Scope::kBlock;
}

std::string_view function_of(const Variable& variable) {
  return variable.call ? plain_function_name(variable.owner->name) : "";
}

std::string BrokenPromise::message() const {
  if (variable == nullptr) {
    return fmt::format("the variable \"{}\"{} is missing", promise->name,
                       promise->function.empty() ? "" : " of an inlined " + promise->function);
  }
  if (promise->is_absent) return fmt::format("the variable {} must not exist", describe(*variable));
  return fmt::format("{} is not as promised: {}", describe(*variable), difference);
}

VariableMatcher::VariableMatcher(const Function& function, bool is_snapshot)
    : function_(function), is_snapshot_(is_snapshot) {
  for (const Variable& variable : function.debug.variables)
    by_name_.emplace(variable.name, &variable);
  if (function.debug.globals != nullptr) {
    for (const Variable& variable : *function.debug.globals)
      by_name_.emplace(variable.name, &variable);
  }
  for (const Stop& stop : stops_of(function)) stops_.emplace(std::pair(stop.call, stop.line), stop);
}

std::vector<const Variable*> VariableMatcher::candidates_for(
    const ManifestVariable& promise) const {
  std::vector<const Variable*> candidates;
  const auto [first, end] = promise.is_absent ? std::pair(by_name_.begin(), by_name_.end())
                                              : by_name_.equal_range(promise.name);
  for (auto one = first; one != end; ++one) {
    const Variable& variable = *one->second;
    const bool is_owned =
        variable.owner != nullptr && plain_function_name(variable.owner->name) == promise.function;
    if (promise.is_absent
            ? (promise.function.empty() || is_owned) &&
                  fnmatch(promise.name.c_str(), variable.name.c_str(), 0) == 0
            : function_of(variable) == promise.function || (is_owned && !is_snapshot_))
      candidates.push_back(&variable);
  }
  return candidates;
}

std::vector<BrokenPromise> VariableMatcher::match(const ManifestVariable& promise) {
  const std::vector<const Variable*> candidates = candidates_for(promise);
  if (candidates.empty() && !promise.is_absent) return {{&promise}};
  std::vector<BrokenPromise> broken;
  if (promise.is_absent) {
    for (const Variable* variable : candidates) broken.push_back({&promise, variable});
    return broken;
  }
  std::map<std::tuple<uint32_t, bool, const Subprogram*>, std::vector<BrokenPromise>>
      by_declaration;
  for (const Variable* variable : candidates) {
    std::vector<BrokenPromise>& own =
        by_declaration[{variable->line, variable->argument != 0, variable->owner}];
    if (own.empty()) own = match(promise, *variable);
  }
  return std::ranges::min_element(by_declaration, {},
                                  [](const auto& one) { return one.second.size(); })
      ->second;
}

std::vector<BrokenPromise> VariableMatcher::match(const ManifestVariable& promise,
                                                  const Variable& variable) {
  std::vector<BrokenPromise> broken;
  for (const std::string& difference : differences(promise, variable))
    broken.push_back({&promise, &variable, difference});
  return broken;
}

std::vector<std::string> VariableMatcher::differences(const ManifestVariable& promise,
                                                      const Variable& variable) {
  std::vector<std::string> found;
  if (promise.type != nullptr) {
    const auto [known, is_new] = type_differences_.try_emplace({promise.type, variable.type});
    if (is_new) known->second = TypeComparer().differences(promise.type, variable.type);
    found = known->second;
  }
  if (promise.argument && promise.argument != variable.argument)
    found.push_back(fmt::format("it is {}, not {}", argument_text(variable.argument),
                                argument_text(*promise.argument)));
  if (promise.scope && promise.scope != scope_of(variable, function_)) {
    found.push_back(fmt::format("it has the scope {}, not {}",
                                to_string(scope_of(variable, function_)),
                                to_string(*promise.scope)));
  }
  const AddressClass memory = is_snapshot_ ? variable.address_class : memory_of(variable);
  if (promise.address_class && promise.address_class != memory)
    found.push_back(fmt::format("it has the address class {}, not {}", to_string(memory),
                                to_string(*promise.address_class)));
  const auto has_kind = [&](const Location& one) { return one.storage.kind == promise.storage; };
  if (promise.storage &&
      (variable.locations.empty() || !std::ranges::all_of(variable.locations, has_kind)))
    found.push_back(
        fmt::format("it does not have the storage {} throughout", to_string(*promise.storage)));
  if (promise.declared && !is_on(*promise.declared, variable.file, variable.line))
    found.push_back(fmt::format("it is declared on line {}, not at {}", variable.line,
                                line_text(*promise.declared)));
  compare_lines(promise, variable, found);
  return found;
}

void VariableMatcher::compare_lines(const ManifestVariable& promise, const Variable& variable,
                                    std::vector<std::string>& found) const {
  // Of a statement that has been spread over several lines, the first stop counts.
  const auto stop_on = [&](const FramePattern& frame) -> const Stop* {
    const uint32_t line = frame.line.value_or(0);
    const Stop* first = nullptr;
    const auto end = stops_.upper_bound({variable.call, frame.last_line.value_or(line)});
    for (auto one = stops_.lower_bound({variable.call, line}); one != end; ++one) {
      const Stop& stop = one->second;
      if (is_on(frame, stop.file, stop.line) && (first == nullptr || stop.place < first->place))
        first = &stop;
    }
    if (first == nullptr && !is_snapshot_)
      found.push_back(fmt::format("no code stops at {}", line_text(frame)));
    return first;
  };
  for (const FramePattern& frame : promise.available_at) {
    const Stop* stop = stop_on(frame);
    if (stop == nullptr) continue;
    if (!is_in_scope(function_, variable, stop->place)) {
      found.push_back("it is out of scope at " + line_text(frame));
    } else if (is_snapshot_ ? variable.storage_at(stop->place) == nullptr
                            : !is_available(function_, variable, stop->place)) {
      found.push_back("it has no value at " + line_text(frame));
    }
  }
  for (const FramePattern& frame : promise.out_of_scope_at) {
    const Stop* stop = stop_on(frame);
    if (stop != nullptr && is_in_scope(function_, variable, stop->place))
      found.push_back("it is in scope at " + line_text(frame));
  }
}

}  // namespace plumbline
