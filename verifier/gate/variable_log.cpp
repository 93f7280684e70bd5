#include "gate/variable_log.h"

#include <map>
#include <tuple>

#include "model/availability.h"
#include "support/text.h"

namespace plumbline {

std::vector<ReportVariable> report_variables(const Function& function) {
  constexpr size_t kTypeWidth = 120;
  const std::vector<Stop> stops = stops_of(function);
  std::vector<ReportVariable> listed;
  std::map<std::tuple<const Subprogram*, std::string_view, uint32_t, bool>, size_t> indices;
  for (const Variable* variable : variables_to_judge(function, false)) {
    const auto [known, is_new] = indices.try_emplace(
        {variable->owner, variable->name, variable->line, variable->argument != 0}, listed.size());
    if (is_new) {
      listed.push_back({.name = variable->name,
                        .type = abbreviate(full_name(variable->type), kTypeWidth),
                        .subprogram = variable->call
                                          ? std::string(plain_function_name(variable->owner->name))
                                          : "",
                        .argument = variable->argument,
                        .file = variable->file != nullptr ? variable->file->normal : ""});
    }
    ReportVariable& entry = listed[known->second];
    const VariableCoverage coverage = coverage_of(function, *variable);
    entry.coverage.kept += coverage.covered;
    entry.coverage.total += coverage.in_scope;
    for (const Stop& stop : stops_in_scope(function, *variable, stops)) {
      if (stop.file != variable->file) continue;
      (is_available(function, *variable, stop.place) ? entry.available_on : entry.unavailable_on)
          .insert(stop.line);
    }
  }
  return listed;
}

}  // namespace plumbline
