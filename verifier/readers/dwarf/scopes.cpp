#include "readers/dwarf/scopes.h"

#include <algorithm>
#include <set>
#include <vector>

#include "readers/dwarf/address.h"
#include "readers/source_name.h"
#include "support/error.h"

namespace plumbline::dwarf {
namespace {

constexpr int kOriginLimit = 8;

class ScopeBuilder {
 public:
  ScopeBuilder(const Dies& dies, const FileTable& files, LocationPool& pool)
      : all_(dies),
        dies_(dies.code),
        files_(files),
        pool_(pool),
        subprograms_(dies_.size()),
        inside_(dies_.size()) {}

  void add_to(const std::map<uint64_t, Function*>& functions) {
    for (size_t index = 0; index < dies_.size(); ++index) {
      const CodeDie& die = dies_[index];
      if (die.tag != CodeDie::Tag::kSubprogram) {
        if (die.parent && inside_[*die.parent].function != nullptr)
          inside_[index] = add_scope(die, inside_[*die.parent]);
        continue;
      }
      // After linking, the DIEs of both units point at a template's one surviving copy.
      const auto found = functions.find(all_.entry_of(die));
      if (found == functions.end() || found->second->debug.mode == Mode::kFull) continue;
      DebugGraph& debug = found->second->debug;
      debug.mode = Mode::kFull;
      debug.has_bare_rows = true;
      debug.subprogram = subprogram_of(die);
      debug.unit = std::prev(all_.unit_facts.upper_bound(die.offset))->second;
      debug.globals = globals_;
      const std::string returned = plain_name(all_.return_types.at(die.offset));
      debug.signature = {returned == "void" ? "" : std::string(names_.count(returned))};
      inside_[index] = {found->second, section_of(found->first), debug.subprogram};
    }
  }

  /// After `add_to`, and before the first variable is added.
  void make_room_for(std::span<const VariableDie> variables) {
    for (size_t first = 0, end = 0; first < variables.size(); first = end) {
      Function* const function = function_of(variables[first]);
      while (end < variables.size() && function_of(variables[end]) == function) ++end;
      if (function != nullptr && function->debug.variables.capacity() == 0)
        function->debug.variables.reserve(end - first);
    }
  }

  void add_variable(VariableDie& die, const StorageFinder& find_storage) {
    Surroundings outside;
    Surroundings& around = die.parent ? inside_[*die.parent] : outside;
    Variable& variable = die.variable;
    for (Location& location : variable.locations) {
      place(location, variable.has_list, around);
      find_storage(around.function, variable, die.linkage_name, location.storage);
    }
    variable.is_static = !die.linkage_name.empty() || !die.parent ||
                         (variable.locations.size() == 1 &&
                          variable.locations[0].storage.kind == Storage::Kind::kSymbol);
    variable.file = die.decl_file > 0U
                        ? files_(die.line_program.value_or(0), die.decl_file.value_or(0))
                        : nullptr;
    if (around.function == nullptr) return add_global(die);
    variable.scope = around.scope;
    variable.call = around.call;
    variable.owner = around.subprogram;
    DebugGraph& debug = around.function->debug;
    if (die.is_parameter && around.scope == around.call) variable.argument = ++around.arguments;
    if (variable.argument != 0 && !variable.call && debug.signature)
      debug.signature->parameter_types.emplace_back(names_.count(plain_name(variable.type)));
    debug.variables.push_back(std::move(variable));
  }

 private:
  struct Surroundings {
    Function* function = nullptr;
    uint64_t section = 0;
    const Subprogram* subprogram = nullptr;
    const Chain* call_path = nullptr;
    std::optional<uint32_t> scope;
    std::optional<uint32_t> call;
    /// How many parameters it has had so far.
    uint32_t arguments = 0;
  };

  Function* function_of(const VariableDie& die) const {
    return die.parent ? inside_[*die.parent].function : nullptr;
  }

  static void place(Location& location, bool is_listed, const Surroundings& around) {
    if (!is_listed || around.function == nullptr || location.range == Range()) {
      location.range = {0, UINT64_MAX};
      return;
    }
    const auto is_inside = [&](uint64_t address) {
      return section_of(address) == around.section &&
             offset_of(address) >= around.function->begin &&
             offset_of(address) <= around.function->end;
    };
    const auto [begin, end] = location.range;
    location.is_stray = !is_inside(begin) || !is_inside(end);
    location.has_null_address = (begin == 0 && is_inside(end)) || (end == 0 && is_inside(begin));
    location.range = location.is_stray
                         ? Range()
                         : Range{offset_of(location.range.begin), offset_of(location.range.end)};
  }

  /// The other variables of a function that is gone, or is described twice, are dropped.
  void add_global(VariableDie& die) {
    if (!die.variable.is_static) return;
    std::optional<size_t> owner = die.parent;
    while (owner && dies_[*owner].tag == CodeDie::Tag::kLexicalBlock) owner = dies_[*owner].parent;
    if (owner) die.variable.owner = subprogram_of(dies_[*owner]);
    globals_->push_back(std::move(die.variable));
  }

  Surroundings add_scope(const CodeDie& die, Surroundings around) {
    Scope scope{.parent = around.scope};
    if (die.tag == CodeDie::Tag::kInlinedCall) {
      const SourcePath* call_file = file(die, die.call_file);
      Frame call{around.subprogram, call_file != nullptr ? call_file : pool_.path(""),
                 static_cast<uint32_t>(die.call_line)};
      if (die.call_column != 0) call.column = static_cast<uint32_t>(die.call_column);
      around.subprogram = scope.callee = subprogram_of(die);
      around.call_path = scope.call_path = pool_.chain(call, around.call_path);
    }
    for (const auto [low, high] : all_.ranges_of(die)) {
      if (section_of(low) == around.section && section_of(high) == around.section)
        scope.ranges.push_back({offset_of(low), offset_of(high)});
    }
    std::vector<Scope>& scopes = around.function->debug.scopes;
    around.scope = scopes.size();
    if (scope.is_inlined_call()) around.call = around.scope;
    scopes.push_back(std::move(scope));
    return around;
  }

  /// Null for none. Before version 5, that is what 0 means.
  const SourcePath* file(const CodeDie& die, std::optional<uint64_t> number) {
    const SourcePath* found = number ? files_(die.line_program, *number) : nullptr;
    if (found == nullptr && number.value_or(0) != 0)
      fail("the DIE at {:#x} names file {}, which does not exist", die.offset, number.value_or(0));
    return found;
  }

  /// Each attribute comes from the DIE itself, or else from its origin.
  const Subprogram* subprogram_of(const CodeDie& die, int origins_followed = 0) {
    const Subprogram*& known = subprograms_[&die - dies_.data()];
    if (known != nullptr) return known;
    Subprogram subprogram;
    if (die.origin) {
      const auto origin = std::ranges::lower_bound(dies_, *die.origin, {}, &CodeDie::offset);
      if (origin == dies_.end() || origin->offset != *die.origin ||
          origin->tag == CodeDie::Tag::kLexicalBlock || origins_followed == kOriginLimit) {
        fail("the origin of the DIE at {:#x} is not a subprogram", die.offset);
      }
      known = subprogram_of(*origin, origins_followed + 1);
      if (die.tag == CodeDie::Tag::kInlinedCall) return known;
      subprogram = *known;
    }
    if (!die.linkage_name.empty()) subprogram.linkage_name = die.linkage_name;
    if (!die.name.empty()) subprogram.name = declared_name(die.name, die.linkage_name);
    if (subprogram.linkage_name.empty()) subprogram.linkage_name = die.name;
    if (const SourcePath* declared = file(die, die.decl_file)) subprogram.file = declared;
    if (die.decl_line != 0) subprogram.line = static_cast<uint32_t>(die.decl_line);
    known = pool_.subprogram(std::move(subprogram));
    return known;
  }

  const Dies& all_;
  const std::vector<CodeDie>& dies_;
  const FileTable& files_;
  LocationPool& pool_;
  std::vector<const Subprogram*> subprograms_;
  std::vector<Surroundings> inside_;
  std::shared_ptr<std::vector<Variable>> globals_ = std::make_shared<std::vector<Variable>>();
  NameTally names_;
};

}  // namespace

void add_scopes(Dies& dies, const FileTable& files, const StorageFinder& find_storage,
                const std::map<uint64_t, Function*>& functions, Artifact& artifact) {
  artifact.compile_units = dies.units;
  if (dies.units_sharing_lines != 0) {
    artifact.irregularities.push_back(
        {Irregularity::Kind::kSharedLineTable,
         fmt::format("{} of {} compile units have the line table of another",
                     dies.units_sharing_lines, dies.units)});
  }
  ScopeBuilder builder(dies, files, artifact.locations);
  builder.add_to(functions);
  builder.make_room_for(dies.variables);
  for (VariableDie& variable : dies.variables) builder.add_variable(variable, find_storage);
  std::set<const Function*> indexed;
  for (const auto& [address, function] : functions) {
    if (indexed.insert(function).second)
      function->debug.call_index = CallIndex(function->debug.scopes);
  }
}

}  // namespace plumbline::dwarf
