#include "readers/dwarf/scopes.h"

#include <algorithm>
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
      : dies_(dies.code),
        declarations_(dies.declarations),
        files_(files),
        pool_(pool),
        subprograms_(dies_.size()) {}

  void add_to(const std::map<uint64_t, Function*>& functions) {
    std::vector<Surroundings> inside(dies_.size());
    for (size_t index = 0; index < dies_.size(); ++index) {
      const CodeDie& die = dies_[index];
      if (die.is_inlined_call) {
        if (die.parent && inside[*die.parent].function != nullptr) {
          inside[index] = add_call(die, inside[*die.parent]);
        }
        continue;
      }
      // After linking, the DIEs of both units point at a template's one surviving copy.
      const auto found = functions.find(die.low_pc);
      if (found == functions.end() || found->second->mode == Mode::kFull) continue;
      Function& function = *found->second;
      function.mode = Mode::kFull;
      function.has_bare_rows = true;
      function.subprogram = subprogram_of(die);
      declare(declarations_.at(die.offset), function);
      inside[index] = {&function, section_of(die.low_pc), function.subprogram, nullptr};
    }
  }

 private:
  struct Surroundings {
    Function* function = nullptr;
    uint64_t section = 0;
    const Subprogram* subprogram = nullptr;
    const Chain* call_path = nullptr;
  };

  static void declare(const Declarations& declarations, Function& function) {
    Signature signature{declarations.return_type};
    function.variables = declarations.variables;
    for (Variable& variable : function.variables) {
      variable.owner = function.subprogram;
      if (variable.argument != 0) signature.parameter_types.push_back(variable.type);
    }
    function.signature = std::move(signature);
  }

  Surroundings add_call(const CodeDie& die, const Surroundings& caller) {
    Frame call{caller.subprogram, file(die, die.call_file), static_cast<uint32_t>(die.call_line)};
    if (die.call_column != 0) call.column = static_cast<uint32_t>(die.call_column);
    InlinedScope scope{subprogram_of(die), pool_.chain(call, caller.call_path)};
    if (section_of(die.low_pc) == caller.section && section_of(die.high_pc) == caller.section) {
      scope.begin = offset_of(die.low_pc);
      scope.end = offset_of(die.high_pc);
    }
    caller.function->scopes.push_back(scope);
    return {caller.function, caller.section, scope.callee, scope.call_path};
  }

  const SourcePath* file(const CodeDie& die, uint64_t number) {
    if (number == 0) return pool_.path("");
    const SourcePath* found = files_(die.line_program, number);
    if (found == nullptr) {
      fail("the DIE at {:#x} names file {}, which does not exist", die.offset, number);
    }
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
          origins_followed == kOriginLimit) {
        fail("the origin of the DIE at {:#x} is not a subprogram", die.offset);
      }
      known = subprogram_of(*origin, origins_followed + 1);
      if (die.is_inlined_call) return known;
      subprogram = *known;
    }
    if (!die.linkage_name.empty()) subprogram.linkage_name = die.linkage_name;
    if (!die.name.empty()) subprogram.name = declared_name(die.name, die.linkage_name);
    if (subprogram.linkage_name.empty()) subprogram.linkage_name = die.name;
    if (die.decl_file != 0) subprogram.file = file(die, die.decl_file);
    if (die.decl_line != 0) subprogram.line = static_cast<uint32_t>(die.decl_line);
    known = pool_.subprogram(std::move(subprogram));
    return known;
  }

  const std::vector<CodeDie>& dies_;
  const std::map<uint64_t, Declarations>& declarations_;
  const FileTable& files_;
  LocationPool& pool_;
  std::vector<const Subprogram*> subprograms_;
};

}  // namespace

void add_scopes(const Dies& dies, const FileTable& files,
                const std::map<uint64_t, Function*>& functions, LocationPool& pool) {
  ScopeBuilder(dies, files, pool).add_to(functions);
  std::set<const Function*> indexed;
  for (const auto& [address, function] : functions) {
    if (!indexed.insert(function).second) continue;
    std::vector<IntervalIndex::Range> ranges;
    ranges.reserve(function->scopes.size());
    for (const InlinedScope& scope : function->scopes) ranges.push_back({scope.begin, scope.end});
    function->scope_index = IntervalIndex(ranges);
  }
}

}  // namespace plumbline::dwarf
