#include <fmt/core.h>

#include "inspect/diff.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kItemsShown = 10;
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
          changes_text("  ", "frame", function.frames) +
          changes_text("  ", "chain", function.chains);
  if (const int change = function.coverage_change(); change != 0) {
    text += line(fmt::format("  {} coverage: {} of {} instructions have a line, was {} of {}",
                             change < 0 ? '-' : '+', function.head_located.kept,
                             function.head_located.total, function.base_located.kept,
                             function.base_located.total));
  }
  return text;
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
          {"frames", changes_json(function.frames)},
          {"chains", changes_json(function.chains)}};
}

}  // namespace

std::string diff_text(const BuildDiff& diff) {
  std::string text = changes_text("", "function", diff.functions);
  size_t changed = 0;
  for (const FunctionDiff& function : diff.compared) {
    if (!function.has_change()) continue;
    ++changed;
    text += function_text(function);
  }
  return text +
         line(fmt::format("{}: {} compared, {} changed", diff.has_loss() ? "LOSS" : "NO LOSS",
                          counted(diff.compared.size(), "function"), changed));
}

std::string diff_json(const BuildDiff& diff) {
  const Json json = {{"schema_version", kDiffSchemaVersion},
                     {"base", diff.base},
                     {"head", diff.head},
                     {"loss", diff.has_loss()},
                     {"functions", changes_json(diff.functions)},
                     {"compared", json_array(diff.compared, function_diff_json)}};
  return to_text(json, 2) + '\n';
}

}  // namespace plumbline
