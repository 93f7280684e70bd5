#include "inspect/dump_variables.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "model/availability.h"
#include "model/compare_types.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// Deeper scopes are indented no further.
constexpr size_t kIndentLimit = 40;

std::string percent_text(size_t part, size_t whole) {
  return whole != 0 ? fmt::format("{}%", part * 100 / whole) : "no code";
}

class TreePrinter {
 public:
  std::string print(const Artifact& artifact) && {
    line(0, fmt::format("{}: {}, mode {}", artifact.name(), to_string(artifact.stage),
                        to_string(artifact.mode)));
    for (const Function& function : artifact.functions) {
      if (function.debug.unit != nullptr || !function.debug.variables.empty())
        print_function(function);
    }
    if (!artifact.globals().empty()) heading("globals");
    for (const Variable& variable : artifact.globals()) print_variable(nullptr, variable, 1);
    // Printing one may add more.
    size_t next = 0;
    while (next < types_.size()) print_type(*types_[next++]);
    return std::move(text_);
  }

 private:
  void line(size_t depth, std::string_view content) {
    text_.append(std::min(depth, kIndentLimit) * 2, ' ').append(printable(content)).push_back('\n');
  }

  void heading(std::string_view content) {
    line(0, "");
    line(0, content);
  }

  static std::string range_text(const Function& function, Range range) {
    return fmt::format(fmt::runtime(capabilities(function).addresses ? "{:04x}-{:04x}" : "{}-{}"),
                       range.begin, range.end);
  }

  std::string name_of(const DebugType* type) {
    if (type != nullptr && seen_.insert(type).second) types_.push_back(type);
    return full_name(type);
  }

  void print_function(const Function& function) {
    const DebugGraph& debug = function.debug;
    variables_.assign(debug.scopes.size() + 1, {});
    children_.assign(debug.scopes.size() + 1, {});
    const auto slot = [](std::optional<uint32_t> scope) { return scope ? *scope + 1 : 0; };
    VariableCoverage whole;
    for (const Variable& variable : debug.variables) {
      variables_[slot(variable.scope)].push_back(&variable);
      const VariableCoverage own = coverage_of(function, variable);
      whole = {whole.in_scope + own.in_scope, whole.covered + own.covered};
    }
    for (size_t index = debug.scopes.size(); index > 0; --index) {
      if (!variables_[index].empty() || !children_[index].empty())
        children_[slot(debug.scopes[index - 1].parent)].push_back(index);
    }
    heading(fmt::format(
        "{} {}: {}{}", function.is_kernel ? "kernel" : "function",
        debug.subprogram != nullptr ? debug.subprogram->name : function.symbol,
        counted(debug.variables.size(), "variable"),
        whole.in_scope != 0
            ? ", covering " + percent_text(whole.covered, whole.in_scope) + " of their scopes"
            : ""));
    print_scope(function, 0, 1);
  }

  void print_scope(const Function& function, size_t slot, size_t depth) {
    for (const Variable* variable : variables_[slot]) print_variable(&function, *variable, depth);
    for (size_t left = children_[slot].size(); left > 0; --left) {
      const size_t child = children_[slot][left - 1];
      const Scope& scope = function.debug.scopes[child - 1];
      line(depth,
           fmt::format("{} {}", scope.is_inlined_call() ? "inlined " + scope.callee->name : "block",
                       range_text(function, scope.hull())));
      print_scope(function, child, depth + 1);
    }
  }

  void print_variable(const Function* function, const Variable& variable, size_t depth) {
    std::string text = fmt::format("{}{}: {}, line {}", variable.argument != 0 ? "parameter " : "",
                                   variable.name.empty() ? "(unnamed)" : variable.name,
                                   name_of(variable.type), variable.line);
    if (variable.locations.empty()) text += ", no location";
    if (!variable.has_list && !variable.locations.empty())
      text += ", in " + describe(variable.locations.front().storage);
    if (variable.address_class > AddressClass::kRegister)
      text += fmt::format(" ({})", to_string(variable.address_class));
    if (function != nullptr) {
      const VariableCoverage coverage = coverage_of(*function, variable);
      text += ", " + percent_text(coverage.covered, coverage.in_scope);
    }
    line(depth, text);
    if (!variable.has_list || function == nullptr) return;
    for (const Location& location : variable.locations) {
      line(depth + 1, fmt::format("{} in {}",
                                  location.is_stray ? "(outside the function)"
                                                    : range_text(*function, location.range),
                                  describe(location.storage)));
    }
  }

  void print_type(const DebugType& type) {
    name_of(type.target);
    if (type.members.empty() && type.enumerators.empty()) return;
    heading(fmt::format("{} {}: {}", to_string(type.kind), full_name(&type),
                        counted(size_of(&type), "byte")));
    for (const Enumerator& one : type.enumerators)
      line(1, fmt::format("{} = {}", one.name, one.value));
    for (const Member& member : type.members) {
      std::string text = fmt::format(
          "{:<9} {}: {}", member.bit_offset ? offset_text(*member.bit_offset) : "virtual",
          member.name.empty() ? "(unnamed)" : member.name, name_of(member.type));
      if (member.bit_size > 0U) text += ", " + counted(data_bits_of(member), "bit");
      if (member.role && member.role != Member::Role::kField)
        text += fmt::format(", {}", to_string(*member.role));
      if (member.discriminant) text += fmt::format(" {}", *member.discriminant);
      line(1, text);
    }
  }

  std::string text_;
  /// The variables of the function in hand, by scope; its own comes first. Children are listed last
  /// first.
  std::vector<std::vector<const Variable*>> variables_;
  std::vector<std::vector<size_t>> children_;
  std::vector<const DebugType*> types_;
  std::set<const DebugType*> seen_;
};

Json range_json(Range range) {
  return {{"begin", range.begin}, {"end", range.end}};
}

Json location_entry_json(const Variable& variable, const Location& location) {
  const Storage& storage = location.storage;
  return {{"kind", to_string(storage.kind)},
          {"name", null_if_empty(storage.name)},
          {"offset", storage.offset},
          {"text", describe(storage)},
          {"range", variable.has_list ? range_json(location.range) : Json()}};
}

Json whole_variable_json(const Variable& variable, TypeWriter& types) {
  return {{"name", variable.name},
          {"type", types.name_of(variable.type)},
          {"argument", variable.argument},
          {"subprogram", variable.owner != nullptr ? Json(variable.owner->name) : Json()},
          {"scope", or_null(variable.scope)},
          {"file", variable.file != nullptr ? Json(variable.file->text) : Json()},
          {"line", variable.line},
          {"address_class", to_string(variable.address_class)},
          {"static", variable.is_static},
          {"artificial", variable.is_artificial},
          {"locations", json_array(variable.locations, [&](const Location& one) {
             return location_entry_json(variable, one);
           })}};
}

Json tree_scope_json(const Scope& scope) {
  return {{"parent", or_null(scope.parent)},
          {"inlined", scope.is_inlined_call() ? Json(scope.callee->name) : Json()},
          {"ranges", json_array(scope.ranges, range_json)}};
}

Json register_place_json(const RegisterPlace& one) {
  return {{"register", name_of_register(one.key)},
          {"word", one.word},
          {"place", one.place},
          {"range", range_json(one.range)}};
}

}  // namespace

std::string dump_variables_text(std::span<const Artifact> artifacts) {
  return join(artifacts, "\n",
              [](const Artifact& artifact) { return TreePrinter().print(artifact); });
}

Json scope_tree_json(const Function& function, TypeWriter& types) {
  const DebugGraph& debug = function.debug;
  const std::vector<Stop> stops = stops_of(function);
  const auto local_json = [&](const Variable& variable) {
    Json json = whole_variable_json(variable, types);
    const VariableCoverage coverage = coverage_of(function, variable);
    json["coverage"] = {{"kept", coverage.covered}, {"total", coverage.in_scope}};
    std::set<uint32_t> available;
    std::set<uint32_t> unavailable;
    for (const Stop& stop : stops_in_scope(function, variable, stops))
      (is_available(function, variable, stop.place) ? available : unavailable).insert(stop.line);
    json["available_on"] = available;
    json["unavailable_on"] = unavailable;
    return json;
  };
  return {{"producer", debug.unit != nullptr ? Json(debug.unit->producer) : Json()},
          {"language", debug.unit != nullptr ? Json(debug.unit->language) : Json()},
          {"scopes", json_array(debug.scopes, tree_scope_json)},
          {"variables", json_array(debug.variables, local_json)},
          {"register_map", json_array(debug.register_map, register_place_json)}};
}

Json globals_json(const Artifact& artifact, TypeWriter& types) {
  return json_array(artifact.globals(),
                    [&](const Variable& one) { return whole_variable_json(one, types); });
}

std::vector<const Variable*> briefly_listed_variables(const Function& function) {
  std::vector<const Variable*> listed;
  std::set<std::tuple<const Subprogram*, std::string_view, uint32_t, uint32_t>> inlined;
  for (const Variable& variable : function.debug.variables) {
    if (function.debug.has_bare_rows
            ? !variable.call
            : !variable.is_static &&
                  (!variable.call ||
                   inlined.emplace(variable.owner, variable.name, variable.line, variable.argument)
                       .second))
      listed.push_back(&variable);
  }
  return listed;
}

}  // namespace plumbline
