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
      : all_(dies), dies_(dies.code), files_(files), pool_(pool), subprograms_(dies_.size()) {}

  void add_to(const std::map<uint64_t, Function*>& functions) {
    std::vector<Surroundings> inside(dies_.size());
    for (size_t index = 0; index < dies_.size(); ++index) {
      const CodeDie& die = dies_[index];
      if (die.tag != CodeDie::Tag::kSubprogram) {
        if (die.parent && inside[*die.parent].debug != nullptr)
          inside[index] = add_scope(die, inside[*die.parent]);
        continue;
      }
      // After linking, the DIEs of both units point at a template's one surviving copy.
      const auto found = functions.find(all_.entry_of(die));
      if (found == functions.end() || found->second->debug.mode == Mode::kFull) continue;
      DebugGraph& debug = found->second->debug;
      debug.mode = Mode::kFull;
      debug.has_bare_rows = true;
      debug.subprogram = subprogram_of(die);
      declare(all_.declarations.at(die.offset), debug);
      inside[index] = {&debug, section_of(found->first), debug.subprogram};
    }
  }

 private:
  struct Surroundings {
    DebugGraph* debug = nullptr;
    uint64_t section = 0;
    const Subprogram* subprogram = nullptr;
    const Chain* call_path = nullptr;
    std::optional<uint32_t> scope;
  };

  static void declare(const Declarations& declarations, DebugGraph& debug) {
    Signature signature{declarations.return_type};
    debug.variables = declarations.variables;
    for (Variable& variable : debug.variables) {
      variable.owner = debug.subprogram;
      if (variable.argument != 0) signature.parameter_types.push_back(variable.type);
    }
    debug.signature = std::move(signature);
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
    around.scope = around.debug->scopes.size();
    around.debug->scopes.push_back(std::move(scope));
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
};

}  // namespace

void add_scopes(const Dies& dies, const FileTable& files,
                const std::map<uint64_t, Function*>& functions, LocationPool& pool) {
  ScopeBuilder(dies, files, pool).add_to(functions);
  std::set<const Function*> indexed;
  for (const auto& [address, function] : functions) {
    if (indexed.insert(function).second)
      function->debug.call_index = CallIndex(function->debug.scopes);
  }
}

}  // namespace plumbline::dwarf
