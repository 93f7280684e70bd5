#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "model/compare.h"
#include "model/compare_types.h"
#include "rules/rule.h"
#include "rules/variables/address_links.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

bool is_same_storage(const Storage& earlier, const Storage& later) {
  if (!earlier.is_understood() || !later.is_understood())
    return earlier.kind != Storage::Kind::kMalformed || later.kind == earlier.kind;
  // A cubin does not always name the symbol at an address.
  if (earlier.kind == Storage::Kind::kSymbol && (earlier.name.empty() || later.name.empty()))
    return later.kind == earlier.kind;
  if (earlier.kind == Storage::Kind::kFrame && !earlier.name.empty())
    return later.kind == earlier.kind;
  return describe(earlier) == describe(later);
}

class VariableComparer {
 public:
  VariableComparer(const FunctionSubject& subject, Findings& findings)
      : subject_(subject),
        findings_(findings),
        addresses_(subject),
        is_copied_(subject.earlier->debug.has_bare_rows) {}

  void compare(const VariablePair& pair) {
    pair_ = pair;
    if (pair.earlier == nullptr) {
      // The back end may inline a callee, or link in a library.
      if (is_copied_ ? !pair.later->is_static || !subject_.artifact.is_linked
                     : !pair.later->call && !pair.later->is_static)
        report("it has no such variable");
      return;
    }
    for (const std::string& difference : types_.differences(pair.earlier->type, pair.later->type))
      report(difference);
    compare_declarations(*pair.earlier, *pair.later);
    compare_scopes(*pair.earlier, *pair.later);
    if (!pair.later->locations.empty()) compare_locations(*pair.earlier, *pair.later);
  }

 private:
  void report(std::string_view difference, const Location* location = nullptr) {
    findings_.push_back(
        {.message = fmt::format("{} differs from the {}: {}", describe(*pair_.later),
                                noun_of(subject_.earlier->stage), difference),
         .variable = pair_.later,
         .earlier_variable = pair_.earlier != nullptr ? pair_.earlier : pair_.later,
         .location = location});
  }

  void report_range(std::string_view difference, const Location* location) {
    report(difference, location);
    findings_.back().is_about_range = true;
  }

  void compare_declarations(const Variable& earlier, const Variable& later) {
    if (earlier.line != later.line)
      report(fmt::format("it is declared on line {}, not {}", later.line, earlier.line));
    if (earlier.line != 0 && earlier.file != nullptr && later.file != nullptr &&
        base_name(earlier.file->normal) != base_name(later.file->normal))
      report(fmt::format("it is declared in {}, not {}", later.file->text, earlier.file->text));
    if (is_copied_ && earlier.address_class != later.address_class) {
      report(fmt::format("it has the address class {}, not {}", to_string(later.address_class),
                         to_string(earlier.address_class)));
    }
    if ((earlier.argument == 0) != (later.argument == 0))
      return report(later.argument == 0 ? "it is no parameter" : "it is a parameter");
    if (later.argument == 0) return;
    // A DIE has no number, so a parameter that is lost moves those after it.
    const auto [before, is_first] = last_parameters_.try_emplace(later.scope, pair_);
    const bool was_after = earlier.argument > before->second.earlier->argument;
    if (is_copied_ ? earlier.argument != later.argument
                   : !is_first && was_after != (later.argument > before->second.later->argument))
      report("it has another place among the parameters");
    before->second = pair_;
  }

  /// A back end drops blocks that have no variables, so only who is with whom is compared.
  void compare_scopes(const Variable& earlier, const Variable& later) {
    if (earlier.is_static && !is_copied_) return;
    const auto [kept, is_new] = scopes_.try_emplace(earlier.scope, later.scope);
    if (kept->second != later.scope || earlier.scope.has_value() != later.scope.has_value() ||
        (is_copied_ && earlier.scope != later.scope))
      return report("it is in another scope");
    if (!is_new || !is_copied_ || !earlier.scope || !later.scope) return;
    const Range lines = subject_.earlier->debug.scopes[*earlier.scope].hull();
    if (!lines.is_empty() &&
        !addresses_.fits(lines, subject_.function.debug.scopes[*later.scope].hull()))
      report_range("its scope covers other code", nullptr);
  }

  void compare_locations(const Variable& earlier, const Variable& later) {
    if (is_copied_ && earlier.locations.empty()) return report("it has a location, and had none");
    // Of LLVM IR, only a symbol is linked to what it becomes.
    if (!is_copied_ && (!earlier.is_static || earlier.locations.empty())) return;
    if (earlier.locations.size() != later.locations.size()) {
      report(fmt::format("it has {}, not {}", counted(later.locations.size(), "location"),
                         earlier.locations.size()),
             &earlier.locations[std::min(later.locations.size(), earlier.locations.size() - 1)]);
    }
    for (size_t index = 0; index < std::min(earlier.locations.size(), later.locations.size());
         ++index) {
      const Location& old = earlier.locations[index];
      const Location& now = later.locations[index];
      if (!is_same_storage(old.storage, now.storage)) {
        return report(fmt::format("it lies in {}, not {}", abbreviate(describe(now.storage), 80),
                                  abbreviate(describe(old.storage), 80)),
                      &now);
      }
      if (earlier.has_list != later.has_list) return report("only one of the two has a list");
      if (later.has_list && !now.is_stray && !old.is_stray &&
          !addresses_.fits(old.range, now.range))
        report_range(fmt::format("it lies in {} for other code", describe(now.storage)), &now);
    }
  }

  const FunctionSubject& subject_;
  Findings& findings_;
  AddressLinks addresses_;
  /// The earlier stage has DIEs too, and ptxas copies those.
  bool is_copied_;
  VariablePair pair_;
  TypeComparer types_;
  std::map<std::optional<uint32_t>, std::optional<uint32_t>> scopes_;
  std::map<std::optional<uint32_t>, VariablePair> last_parameters_;
};

void check_variable_changed(const FunctionSubject& subject, Findings& findings) {
  if (subject.variables->pairs.empty() ||
      (subject.lineage != nullptr && !subject.lineage->misfit().empty()))
    return;
  VariableComparer comparer(subject, findings);
  for (const VariablePair& pair : subject.variables->pairs) {
    if (pair.later != nullptr) comparer.compare(pair);
  }
}

}  // namespace

extern constexpr Rule kVariableChanged = {
    .id = "variable-changed",
    .severity = Severity::kError,
    .summary = "A variable has the type, scope and declaration that it had at the stage before.",
    .explanation =
        "Types are compared whole: names, sizes, encodings, offsets, bounds and address classes. A "
        "cubin also has the locations of its PTX, for the same code, and no variable that the PTX "
        "lacks. From LLVM IR only the locations of globals are linked. A callee that the back end "
        "inlined brings variables that are checked only by themselves.",
    .needs = Need::kVariables,
    .judge_function = check_variable_changed,
};

}  // namespace plumbline::rules
