#include "source/placement.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline {
namespace {

/// Operators and constructors have code outside their bodies, and lambdas have no names.
bool is_ordinary(const SourceFile& file, std::string_view name) {
  if (file.language() == Language::kPython) return true;
  return !name.starts_with("operator") && std::ranges::all_of(name, is_identifier_byte) &&
         !file.defines_class(name);
}

}  // namespace

std::optional<std::string> misplacement(const SourceFile& file, uint32_t line,
                                        std::span<const std::string_view> names) {
  const bool is_python = file.language() == Language::kPython;
  if (names.empty() && !is_python) return std::nullopt;
  const SourceFunction* other = nullptr;
  for (const SourceFunction* function : file.functions_holding(line)) {
    // A macro in a heading may have been taken for the function's name.
    const auto is_it = [&](std::string_view name) {
      return is_python
                 ? name == function->name
                 : line <= function->mark || file.has_word(name, function->first, function->mark);
    };
    if (std::ranges::any_of(names, is_it)) return std::nullopt;
    other = function;
  }
  if (other == nullptr) return is_python ? std::optional("in no function") : std::nullopt;
  const auto claimed = std::ranges::find_if(
      names, [&](std::string_view name) { return !file.functions_named(name).empty(); });
  if (claimed == names.end() ||
      !std::ranges::all_of(names, [&](std::string_view name) { return is_ordinary(file, name); })) {
    return std::nullopt;
  }
  return fmt::format("in {}, not in {}", other->name, *claimed);
}

bool may_be_inlined(const SourceFile& file, uint32_t line) {
  return file.language() != Language::kPython &&
         std::ranges::none_of(file.functions_holding(line), [&](const SourceFunction* function) {
           return file.has_word("__global__", function->first, function->mark);
         });
}

bool is_decorator_of(const SourceFile& file, uint32_t line, std::string_view name) {
  const std::vector<const SourceFunction*> holders = file.functions_holding(line);
  const auto is_it = [&](const SourceFunction* one) {
    return one->name == name && line < one->keyword;
  };
  return std::ranges::any_of(holders, is_it) &&
         std::ranges::all_of(
             holders, [&](const SourceFunction* one) { return is_it(one) || one->first < line; });
}

const SourceFunction* heading_at(const SourceFile& file, uint32_t line) {
  const std::vector<const SourceFunction*> holders = file.functions_holding(line);
  // The heading of an inner function is a statement of the outer one.
  if (holders.size() != 1) return nullptr;
  const SourceFunction* function = holders.front();
  const bool is_python = file.language() == Language::kPython;
  if (line >= function->body || (!is_python && line > function->mark) ||
      !is_ordinary(file, function->name))
    return nullptr;
  const bool may_construct = file.language() == Language::kCpp &&
                             !file.has_word("void", function->first, function->mark) &&
                             !file.has_word("__global__", function->first, function->mark);
  return may_construct ? nullptr : function;
}

const SourceFunction* function_behind_symbol(const SourceFile& file, uint32_t line,
                                             std::string_view name) {
  // In C++ a macro may have renamed it.
  if (file.language() == Language::kCpp) return nullptr;
  const SourceFunction* defined = nullptr;
  for (const SourceFunction* function : file.functions_holding(line)) {
    if (function->name == name) return nullptr;
    if (line <= function->mark) defined = function;
  }
  if (defined == nullptr ||
      !std::ranges::all_of(name, [](char byte) { return is_identifier_byte(byte) || byte == '$'; }))
    return nullptr;
  return name.find(defined->name) != std::string_view::npos ? defined : nullptr;
}

DefinitionLine judge_definition(const SourceFile& file, uint32_t line, std::string_view name) {
  using Sort = DefinitionLine::Sort;
  const bool is_python = file.language() == Language::kPython;
  const auto distance = [&](uint32_t other) {
    return std::max(line, other) - std::min(line, other);
  };
  for (const SourceFunction* function : file.functions_holding(line)) {
    if (line > function->mark) continue;
    if (!is_python && file.has_word(name, function->first, function->mark)) return {};
    if (function->name == name)
      return {is_python && line < function->mark ? Sort::kOnDecorator : Sort::kSound};
  }
  std::optional<uint32_t> nearest;
  for (const SourceFunction* function : file.functions_named(name)) {
    if (!nearest || distance(function->mark) < distance(*nearest)) nearest = function->mark;
  }
  // C++ may give the line of a declaration, or of a macro that defines an overload.
  if (!nearest || !is_ordinary(file, name) || file.has_macro_at_top_level(line) ||
      (!is_python && file.has_word(name, line, line)))
    return {};
  return {Sort::kWrong, *nearest};
}

}  // namespace plumbline
