#include "manifest/recorded_variables.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "links/links.h"
#include "manifest/pinned_code.h"
#include "readers/source_name.h"
#include "support/digest.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kRegistersDigestLength = 16;

std::string digest_of_registers(const Function& function) {
  const std::string outline = register_outline(function);
  return digest_of(std::array<std::string_view, 1>{outline}).substr(0, kRegistersDigestLength);
}

/// A text that is the same for PTX and its cubin. The value of a constant may come from a macro.
std::string locations_text(const Variable& variable) {
  return join(variable.locations, " ", [](const Location& one) {
    const Storage& storage = one.storage;
    const bool is_vague =
        storage.kind == Storage::Kind::kSymbol || storage.kind >= Storage::Kind::kConstant;
    return is_vague ? std::string(to_string(storage.kind)) : describe(storage);
  });
}

/// In numbers of instructions: those of its scope, and after a colon those of each location.
std::string ranges_text(const Function& function, const Variable& variable) {
  const auto text_of = [&](Range range) {
    return fmt::format("{}-{}", instructions_before(function, range.begin),
                       instructions_before(function, range.end));
  };
  const std::string text =
      variable.scope ? join(ranges_of_scope(function, variable.scope), " ", text_of) : "all";
  if (variable.has_list)
    return text + ": " +
           join(variable.locations, " ", [&](const Location& one) { return text_of(one.range); });
  const Storage* storage = variable.storage_at(0);
  const bool names_symbol = storage != nullptr && storage->kind == Storage::Kind::kSymbol &&
                            is_stable_name(storage->name);
  return names_symbol ? text + ": " + describe(*storage) : text + (text.empty() ? "none" : "");
}

/// The first and the last line where it has a value.
std::vector<FramePattern> available_lines(const Function& function, const Variable& variable,
                                          std::span<const Stop> stops, const LineNamer& name_line) {
  std::vector<Stop> own = stops_in_scope(function, variable, stops);
  std::erase_if(own, [&](const Stop& stop) { return variable.storage_at(stop.place) == nullptr; });
  std::vector<FramePattern> lines;
  if (own.empty()) return lines;
  for (const Stop& stop : {own.front(), own.back()}) {
    if (const std::optional<FramePattern> line = name_line(*stop.file, stop.line))
      add_once(lines, *line);
  }
  return lines;
}

void compare_places(const ManifestVariable& promise, const Variable& variable,
                    const Function& function, bool has_same_code,
                    std::vector<BrokenPromise>& broken) {
  const auto report = [&](const std::string& difference) {
    broken.push_back({&promise, &variable, difference});
  };
  const auto or_nothing = [](const std::string& text) {
    return text.empty() ? "nothing" : abbreviate(text, 80);
  };
  if (const std::string locations = locations_text(variable); locations != promise.locations) {
    report(
        fmt::format("it lies in {}, not {}", or_nothing(locations), or_nothing(promise.locations)));
  } else if (has_same_code && ranges_text(function, variable) != promise.ranges) {
    report("its scope or its locations cover other code than they did");
  }
}

}  // namespace

RecordedFunction record_variables(const Function& function,
                                  std::span<const Variable* const> variables, PatternMaker& types,
                                  const LineNamer& name_line) {
  RecordedFunction recorded{stable_name_of(function.symbol), digest_of_code(function),
                            digest_of_registers(function)};
  const std::vector<Stop> stops = stops_of(function);
  for (const Variable* variable : variables) {
    if (variable->name.empty() || !is_utf8(variable->name) || !is_stable_name(variable->name))
      continue;
    ManifestVariable& promise = recorded.variables.emplace_back(
        ManifestVariable{.name = variable->name,
                         .function = std::string(function_of(*variable)),
                         .argument = variable->argument,
                         .type = types.pattern_of(variable->type),
                         .scope = scope_of(*variable, function),
                         .locations = locations_text(*variable),
                         .ranges = ranges_text(function, *variable)});
    // Whether a local lies in a register or on the stack changes with the code.
    if (variable->is_static) promise.address_class = variable->address_class;
    if (variable->file != nullptr && variable->line != 0)
      promise.declared = name_line(*variable->file, variable->line);
    if (!variable->is_static)
      promise.available_at = available_lines(function, *variable, stops, name_line);
  }
  return recorded;
}

RecordedIndex::RecordedIndex(const Manifest* manifest) {
  if (manifest == nullptr) return;
  for (const RecordedBuild& build : manifest->recorded_variables) {
    for (const RecordedFunction& function : build.functions)
      functions_[function.function].emplace(build.build, &function);
  }
}

RecordedIndex::Found RecordedIndex::find(const Artifact& artifact, const Function& function) const {
  const auto named =
      functions_.empty() ? functions_.end() : functions_.find(stable_name_of(function.symbol));
  if (named == functions_.end()) return {};
  const std::string build = build_of(artifact, function);
  auto [first, end] = named->second.equal_range(build);
  if (first == end)
    std::tie(first, end) = named->second.equal_range(replace_all(build, "cubin ", "ptx "));
  if (first == end) return {.is_known = true};
  if (std::next(first) == end) return {first->second, true};
  const std::string registers = digest_of_registers(function);
  const auto same =
      std::find_if(first, end, [&](const auto& one) { return one.second->registers == registers; });
  return {(same != end ? same : first)->second, true};
}

RecordedOutcome match_recorded(const RecordedFunction& recorded, const Function& function) {
  RecordedOutcome outcome{.has_same_registers =
                              recorded.registers == digest_of_registers(function)};
  const bool has_same_code = recorded.digest == digest_of_code(function);
  VariableMatcher matcher(function, true);
  std::set<std::string_view> inlined = {""};
  for (const Scope& scope : function.debug.scopes) {
    if (scope.is_inlined_call()) inlined.insert(plain_function_name(scope.callee->name));
  }
  // With the same code, namesakes come in the order that they had.
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Variable*>> waiting;
  for (const ManifestVariable& promise : recorded.variables) {
    if (!outcome.has_same_registers) {
      if (inlined.contains(promise.function))
        std::ranges::move(matcher.match(promise), std::back_inserter(outcome.broken));
      continue;
    }
    const auto [known, is_new] = waiting.try_emplace({promise.function, promise.name});
    std::vector<const Variable*>& namesakes = known->second;
    if (is_new)
      std::ranges::reverse_copy(matcher.candidates_for(promise), std::back_inserter(namesakes));
    if (namesakes.empty()) {
      outcome.broken.push_back({&promise});
      continue;
    }
    const Variable& variable = *namesakes.back();
    namesakes.pop_back();
    std::ranges::move(matcher.match(promise, variable), std::back_inserter(outcome.broken));
    compare_places(promise, variable, function, has_same_code, outcome.broken);
  }
  return outcome;
}

}  // namespace plumbline
