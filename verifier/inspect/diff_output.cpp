#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "inspect/diff.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kItemsShown = 10;
/// Past this many, only the functions with a loss are shown.
constexpr size_t kFunctionsShown = 12;
constexpr size_t kLineLimit = 240;

std::string line(std::string_view text) {
  return printable(abbreviate(text, kLineLimit)) + '\n';
}

std::string changes_text(std::string_view indent, std::string_view noun, const Changes& changes) {
  std::string text;
  for (const auto& [sign, items] :
       {std::pair('-', &changes.lost), std::pair('+', &changes.gained)}) {
    for (size_t index = 0; index < std::min(items->size(), kItemsShown); ++index) {
      text += line(fmt::format("{}{} {} {}", indent, sign, noun, (*items)[index]));
    }
    if (items->size() > kItemsShown) {
      text += line(fmt::format("{}{} and {} more; --format json lists all", indent, sign,
                               items->size() - kItemsShown));
    }
  }
  return text;
}

std::string function_text(const FunctionDiff& function) {
  std::string text = line(function.name);
  if (function.base_mode != function.head_mode) {
    text += line(fmt::format("  {} mode {}, was {}",
                             function.head_mode < function.base_mode ? '-' : '+',
                             to_string(function.head_mode), to_string(function.base_mode)));
  }
  text += changes_text("  ", "parameter", function.parameters) +
          changes_text("  ", "variable", function.variables) +
          changes_text("  ", "frame", function.frames) +
          changes_text("  ", "chain", function.chains);
  std::map<std::string_view, size_t> excuses;
  for (const ExcusedChain& one : function.excused) ++excuses[one.reason];
  for (const auto& [reason, count] : excuses)
    text += line(fmt::format("  = {} gone, at no loss: {}", counted(count, "chain"), reason));
  if (const int change = function.coverage_change(); change != 0) {
    text += line(fmt::format("  {} coverage: {} of {} instructions have a line, was {} of {}",
                             change < 0 ? '-' : '+', function.head_located.kept,
                             function.head_located.total, function.base_located.kept,
                             function.base_located.total));
  }
  return text;
}

std::string faults_text(std::string_view label, const std::vector<FaultGroup>& groups) {
  std::string text;
  for (const FaultGroup& group : std::span(groups).first(std::min(groups.size(), kItemsShown))) {
    text += line(fmt::format("{} [{}]: {}", label, group.id, group.title)) +
            line(fmt::format("  {}{}{}", counted(group.findings, "finding"),
                             group.places.empty() ? "" : ", at ", join(group.places, ", ")));
  }
  if (groups.size() > kItemsShown)
    text += line(
        fmt::format("{}: {} more; --format json lists all", label, groups.size() - kItemsShown));
  return text;
}

std::string alone_text(std::string_view side, const std::vector<std::string>& builds) {
  return builds.empty()
             ? ""
             : line(fmt::format("no partner for {} of the {}: {}", counted(builds.size(), "build"),
                                side, join(builds, ", ")));
}

size_t findings_in(const std::vector<FaultGroup>& groups) {
  size_t count = 0;
  for (const FaultGroup& group : groups) count += group.findings;
  return count;
}

Json faults_json(const std::vector<FaultGroup>& groups) {
  return json_array(groups, [](const FaultGroup& group) {
    return Json{{"id", group.id},
                {"title", group.title},
                {"known", group.is_known},
                {"findings", group.findings},
                {"places", group.places}};
  });
}

Json changes_json(const Changes& changes) {
  return {{"lost", changes.lost}, {"gained", changes.gained}};
}

Json side_json(Mode mode, const Share& located) {
  return {{"mode", to_string(mode)}, {"located", located.kept}, {"instructions", located.total}};
}

Json function_diff_json(const FunctionDiff& function) {
  return {{"name", function.name},
          {"loss", function.has_loss()},
          {"base", side_json(function.base_mode, function.base_located)},
          {"head", side_json(function.head_mode, function.head_located)},
          {"parameters", changes_json(function.parameters)},
          {"variables", changes_json(function.variables)},
          {"frames", changes_json(function.frames)},
          {"chains", changes_json(function.chains)},
          {"excused", json_array(function.excused, [](const ExcusedChain& one) {
             return Json{{"chain", one.chain}, {"reason", one.reason}};
           })}};
}

}  // namespace

std::string diff_text(const BuildDiff& diff) {
  std::string text = changes_text("", "function", diff.functions);
  const auto changed =
      static_cast<size_t>(std::ranges::count_if(diff.compared, &FunctionDiff::has_change));
  size_t shown = 0;
  for (const FunctionDiff& function : diff.compared) {
    if (changed > kFunctionsShown ? function.has_loss() && shown < kFunctionsShown
                                  : function.has_change()) {
      ++shown;
      text += function_text(function);
    }
  }
  if (shown < changed)
    text += line(fmt::format("{} changed; --format json lists all",
                             counted(changed - shown, "other function")));
  text += faults_text("fixed", diff.fixed) + faults_text("unchanged", diff.unchanged) +
          faults_text("newly broken", diff.newly_broken) +
          alone_text("base", diff.without_partner.lost) +
          alone_text("head", diff.without_partner.gained);
  if (!diff.has_loss() && !diff.newly_broken.empty())
    text += "the new faults are known limitations, and the head mends errors that were not\n";
  std::string verdict =
      fmt::format("{}: {} compared, {} changed", diff.has_loss() ? "LOSS" : "NO LOSS",
                  counted(diff.compared.size(), "function"), changed);
  if (!diff.fixed.empty() || !diff.newly_broken.empty() || !diff.unchanged.empty()) {
    verdict +=
        fmt::format("; findings: {} fixed, {} newly broken, {} unchanged", findings_in(diff.fixed),
                    findings_in(diff.newly_broken), findings_in(diff.unchanged));
  }
  return text +
         line(diff.errors.empty() ? verdict : "COULD NOT COMPARE ALL; of the rest, " + verdict);
}

std::string diff_json(const BuildDiff& diff) {
  const Json json = {
      {"schema_version", kDiffSchemaVersion},
      {"base", diff.base},
      {"head", diff.head},
      {"loss", diff.has_loss()},
      {"functions", changes_json(diff.functions)},
      {"compared", json_array(diff.compared, function_diff_json)},
      {"fixed", faults_json(diff.fixed)},
      {"newly_broken", faults_json(diff.newly_broken)},
      {"unchanged", faults_json(diff.unchanged)},
      {"partners",
       json_array(diff.partners,
                  [](const auto& one) { return Json{{"base", one.first}, {"head", one.second}}; })},
      {"without_partner",
       {{"base", diff.without_partner.lost}, {"head", diff.without_partner.gained}}},
      {"errors", diff.errors}};
  return to_text(json, 2) + '\n';
}

}  // namespace plumbline
