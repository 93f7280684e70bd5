#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "rules/rule.h"
#include "source/tokens.h"

namespace plumbline::rules {
namespace {

/// A macro may declare any name, and Rust's `for` and `?` declare their own.
bool may_hide_a_declaration(const SourceFile& file, uint32_t line, const SourceFunction& holder) {
  // The braces of a macro of Rust do not make one statement of its lines.
  const auto [first, last] = file.language() == Language::kRust
                                 ? std::pair(holder.keyword, holder.last)
                                 : file.statement_at(line);
  const std::vector<Token> tokens = tokens_of(file.code_of(first, last), false);
  const auto is_suspect = [&](const Token& one) {
    if (file.language() == Language::kRust)
      return one.text == "!" || one.text == "?" || one.text == "for";
    return one.text == "(" ||
           (one.is_word() && one.text.size() > 2 &&
            one.text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos);
  };
  return tokens.empty() || std::ranges::any_of(tokens, is_suspect);
}

bool is_in_source(const Variable& variable, const SourceFile& file) {
  if (file.has_word(variable.name, variable.line, variable.line)) return true;
  const std::vector<const SourceFunction*> holders = file.functions_holding(variable.line);
  // Other rules object to a declaration that is in no function.
  return holders.empty() ||
         file.has_word(variable.name, holders.front()->first, holders.front()->last) ||
         (file.language() != Language::kPython &&
          may_hide_a_declaration(file, variable.line, *holders.front()));
}

void check_name_not_in_source(const FunctionSubject& subject, Findings& findings) {
  if (subject.variables->has_earlier) return;
  const bool is_of_python = is_compiled_from_python(subject.function);
  const SourcePath* path = nullptr;
  const SourceFile* file = nullptr;
  for (const Variable* variable : subject.variables->all) {
    const std::string& name = variable->name;
    if (name.empty() || variable->is_artificial || variable->is_static ||
        variable->file == nullptr ||
        (!is_of_python && (name.starts_with("__") || name == "this" || name == "self")))
      continue;
    if (std::exchange(path, variable->file) != variable->file) {
      // The variables of generated C++ are not those of the Python that its lines point to.
      const bool is_generated = !is_of_python && language_of(path->normal) == Language::kPython;
      file = is_generated ? nullptr : subject.source_finder->find(path->normal);
    }
    const bool can_be_written = !is_of_python || std::ranges::all_of(name, is_identifier_byte);
    if (can_be_written && (file == nullptr || is_in_source(*variable, *file))) continue;
    findings.push_back(
        {.message = fmt::format("the source has no variable {}", describe(*variable)),
         .variable = variable});
  }
}

}  // namespace

extern constexpr Rule kNameNotInSource = {
    .id = "name-not-in-source",
    .severity = Severity::kError,
    .summary = "A variable's name is in the source of its function.",
    .explanation =
        "A temporary such as `bool14` clutters the list of locals. A renamed one such as "
        "`height$1` is worse, as `height` then keeps its old value. In Python a name must be an "
        "identifier, even with no source at hand. Artificial variables pass, and in C++ and Rust "
        "so do `this`, `self`, names that start with two underscores, and those from a line that "
        "may have a macro. It is checked at the first stage that has variables.",
    .needs = Need::kVariables,
    .judge_function = check_name_not_in_source,
};

}  // namespace plumbline::rules
