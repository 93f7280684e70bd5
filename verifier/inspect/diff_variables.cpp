#include "inspect/diff_variables.h"

#include <algorithm>
#include <set>

#include "manifest/recorded_variables.h"
#include "rules/judged_variables.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool has_left_the_source(const ManifestVariable& variable, const Function& head,
                         SourceFinder& sources) {
  const SourcePath* path = own_file_of(head);
  const SourceFile* file = path != nullptr ? sources.find(path->normal) : nullptr;
  if (file == nullptr) return false;
  const std::vector<uint32_t> lines =
      file->lines_of(variable.function.empty() ? head.debug.subprogram->name : variable.function);
  return !lines.empty() && std::ranges::none_of(lines, [&](uint32_t line) {
    return file->has_word(variable.name, line, line);
  });
}

std::string name_in_diff(std::string_view name, std::string_view function) {
  return '"' + std::string(name) + '"' + (function.empty() ? "" : " of " + std::string(function));
}

}  // namespace

Changes compare_variables(const Function& base, const Function& head, SourceFinder& sources) {
  // A change of the mode says it all.
  if (base.debug.unit == nullptr || head.debug.unit == nullptr) return {};
  TypeTable table;
  PatternMaker types(table);
  RecordedFunction recorded =
      record_variables(base, variables_to_judge(base, base.is_kernel), types,
                       [](const SourcePath& /*file*/, uint32_t /*line*/) { return std::nullopt; });
  const VariableMatcher matcher(head, true);
  std::set<std::string> lost;
  std::set<std::string> known;
  for (ManifestVariable& variable : recorded.variables) {
    const std::string name = name_in_diff(variable.name, variable.function);
    known.insert(name);
    if (base.stage != head.stage) variable.address_class.reset();
    const std::vector<const Variable*> namesakes = matcher.candidates_for(variable);
    if (!variable.locations.empty() && !namesakes.empty() &&
        std::ranges::all_of(namesakes, [](const Variable* one) { return one->locations.empty(); }))
      lost.insert(name + ": it has no location");
  }
  for (const BrokenPromise& broken : match_recorded(recorded, head).broken) {
    const ManifestVariable& variable = *broken.promise;
    const std::string name = name_in_diff(variable.name, variable.function);
    if (broken.variable != nullptr) {
      lost.insert(name + ": " + broken.difference);
    } else if (!has_left_the_source(variable, head, sources) &&
               (variable.argument == 0U || !variable.function.empty())) {
      lost.insert(name);
    }
  }
  Changes changes{{lost.begin(), lost.end()}};
  for (const Variable* variable : variables_to_judge(head, base.is_kernel)) {
    const std::string name = name_in_diff(variable->name, function_of(*variable));
    if (!variable->name.empty() && (variable->argument == 0 || variable->call) &&
        is_stable_name(variable->name) && known.insert(name).second)
      changes.gained.push_back(name);
  }
  return changes;
}

}  // namespace plumbline
