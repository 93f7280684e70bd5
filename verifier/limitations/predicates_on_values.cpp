// Faults that a run shows.

#include <algorithm>

#include "limitations/distortion.h"
#include "model/availability.h"
#include "readers/ptx/ptx_code.h"
#include "source/tokens.h"
#include "support/text.h"

namespace plumbline {
namespace {

template <bool Discrepancy::* Circumstance>
bool run_shows(const Evidence& evidence) {
  return evidence.finding.discrepancy != nullptr && evidence.finding.discrepancy->*Circumstance;
}

/// The source file of the stop. Null if that is not found, or the finding is not from a run.
const SourceFile* source_at_stop(const Evidence& evidence) {
  const Discrepancy* seen = evidence.finding.discrepancy;
  return seen != nullptr ? evidence.subject.source_finder->find(seen->chain->frame.file->normal)
                         : nullptr;
}

/// The first and the last line of the function of the stop.
std::pair<uint32_t, uint32_t> lines_around_stop(const SourceFile& file, const Discrepancy& seen) {
  const std::vector<const SourceFunction*> holders = file.functions_holding(seen.chain->frame.line);
  return holders.empty() ? std::pair(1U, 0U)
                         : std::pair(holders.back()->keyword, holders.back()->last);
}

bool assigns(const SourceFile& file, uint32_t line, std::string_view name) {
  const std::string code(file.code_of(line, line));
  size_t sign = code.find('=', 1);
  while (sign != std::string::npos &&
         (contains(std::string_view("<>!="), code[sign - 1]) || code[sign + 1] == '='))
    sign = code.find('=', sign + 1);
  return sign != std::string::npos &&
         std::ranges::count(tokens_of(std::string_view(code).substr(0, sign), false), name,
                            &Token::text) > 0;
}

/// Whether a location of the variable starts right after code of the line.
bool starts_entry(const Function& function, const Variable& variable, uint32_t line) {
  return std::ranges::any_of(variable.locations, [&](const Location& entry) {
    const size_t next = instructions_before(function, entry.range.begin);
    if (!variable.has_list) return line == variable.line;
    return next > 0 && function.instructions[next - 1].has_line() &&
           function.instructions[next - 1].chain->frame.line == line;
  });
}

bool misses_an_assignment(const Evidence& evidence) {
  const SourceFile* file = source_at_stop(evidence);
  if (file == nullptr || evidence.finding.discrepancy->unchanged_since == 0) return false;
  const Discrepancy& seen = *evidence.finding.discrepancy;
  const uint32_t since = seen.unchanged_since;
  const uint32_t now = seen.chain->frame.line;
  const auto [first, last] = lines_around_stop(*file, seen);
  for (uint32_t line = first; line <= last; ++line) {
    // A loop has brought the thread back up.
    const bool is_between = since < now ? since <= line && line < now : since <= line || line < now;
    if (is_between && !seen.computed_on.contains(line) && assigns(*file, line, seen.name) &&
        !starts_entry(evidence.subject.function, *seen.variable, line))
      return true;
  }
  return false;
}

bool is_missing_boolean(const Evidence& evidence) {
  const SourceFile* file = source_at_stop(evidence);
  if (file == nullptr || !run_shows<&Discrepancy::expects_boolean>(evidence) ||
      evidence.finding.variable != nullptr)
    return false;
  const Discrepancy& seen = *evidence.finding.discrepancy;
  for (uint32_t line = lines_around_stop(*file, seen).first; line < seen.chain->frame.line;
       ++line) {
    if (file->has_word("bool", line, line) && assigns(*file, line, seen.name)) return true;
  }
  return false;
}

/// Whether the function around `line` assigns the name on several lines, and has it on no other.
bool is_only_assigned(const SourceFile& file, uint32_t line, std::string_view name) {
  const std::vector<const SourceFunction*> holders = file.functions_holding(line);
  if (holders.empty()) return false;
  size_t assignments = 0;
  for (uint32_t at = holders.back()->keyword; at <= holders.back()->last; ++at) {
    if (!file.has_word(name, at, at)) continue;
    if (!assigns(file, at, name)) return false;
    ++assignments;
  }
  return assignments > 1;
}

bool is_unread_local(const Evidence& evidence) {
  const SourceFile* file = source_at_stop(evidence);
  const Discrepancy* seen = evidence.finding.discrepancy;
  return file != nullptr && (seen->variable == nullptr || seen->variable->locations.empty()) &&
         is_only_assigned(*file, seen->chain->frame.line, seen->name);
}

/// False if the source is not found.
bool lies_in(const Evidence& evidence, const Frame& row, const Subprogram& function) {
  const SourceFile* file = evidence.subject.source_finder->find(row.file->normal);
  if (file == nullptr || function.file == nullptr || function.file->normal != row.file->normal)
    return false;
  const std::vector<const SourceFunction*> own = file->functions_holding(function.line);
  return !own.empty() && contains(file->functions_holding(row.line), own.back());
}

/// Whether the last code in the range of a call is its callee's, or that of a call in it.
bool ends_in_own_code(const Evidence& evidence, uint32_t call) {
  const Function& function = evidence.subject.function;
  const std::vector<Scope>& scopes = function.debug.scopes;
  const uint64_t end = scopes[call].hull().end;
  const size_t next = instructions_before(function, end);
  if (next == 0 || !function.instructions[next - 1].has_line()) return false;
  for (uint32_t index = call; index < scopes.size(); ++index) {
    if (index > call && scopes[index].parent < call) break;
    if (scopes[index].is_inlined_call() && scopes[index].hull().end == end &&
        lies_in(evidence, function.instructions[next - 1].chain->frame, *scopes[index].callee))
      return true;
  }
  return false;
}

bool stops_in_hull_of_call(const Evidence& evidence) {
  const Discrepancy* seen = evidence.finding.discrepancy;
  return source_at_stop(evidence) != nullptr &&
         std::ranges::any_of(seen->calls, [&](uint32_t call) {
           const Subprogram& callee = *evidence.subject.function.debug.scopes[call].callee;
           return !lies_in(evidence, seen->chain->frame, callee) &&
                  ends_in_own_code(evidence, call);
         });
}

bool is_boolean_in_later_selection(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const auto* code = code_as<PtxCode>(evidence.subject.function);
  if (!run_shows<&Discrepancy::shows_unwritten>(evidence) || finding.location == nullptr ||
      code == nullptr)
    return false;
  const DebugType* type = stripped(finding.variable->type);
  const auto* origin = code->registers().origin(finding.location->storage.name);
  return type != nullptr && type->encoding == Encoding::kBoolean && origin != nullptr &&
         code->function().instructions[origin->at].mnemonic->text.starts_with("selp.");
}

bool is_narrow_integer_through_register(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  const DebugType* type = finding.location != nullptr ? stripped(finding.variable->type) : nullptr;
  if (type == nullptr || !type->encoding || !is_signed(*type->encoding)) return false;
  const Storage& storage = finding.location->storage;
  return storage.kind == Storage::Kind::kIndirect && storage.offset == 0 &&
         size_of(type) < storage.capacity.value_or(8) &&
         finding.variable->address_class <= AddressClass::kRegister;
}

constexpr auto kValuePredicates = std::to_array<Predicate>({
    {.name = "assignment-without-entry",
     .description =
         "the variable shows what it rightly showed at an earlier stop, and a line of "
         "the source in between assigns it, but neither computes the value nor starts a location",
     .holds = misses_an_assignment},
    {.name = "slot-is-cleared",
     .description = "the variable lies in the frame, and each of its bytes is 0",
     .holds = run_shows<&Discrepancy::is_cleared>},
    {.name = "stop-is-late",
     .description = "the cubin has no code for the start of the line, and has the location or the "
                    "scope that the PTX has further on",
     .holds = run_shows<&Discrepancy::stops_late>},
    {.name = "boolean-missing",
     .description = "no variable of the function has the name, which the source declares as a bool",
     .holds = is_missing_boolean},
    {.name = "local-never-read",
     .description = "the source assigns the variable on several lines, and has it on no other",
     .holds = is_unread_local},
    {.name = "stop-in-hull",
     .description =
         "the stop, or after the first hit another on its line, is in the range of an inlined call "
         "and on no line of its callee, and that range ends in the callee's code",
     .holds = stops_in_hull_of_call},
    {.name = "line-only-jumps",
     .description = "the cubin has no code on a line whose PTX only jumps to the next instruction",
     .holds = run_shows<&Discrepancy::only_jumps>},
    {.name = "boolean-in-later-selection",
     .description = "a boolean lies in the result of a selp that has not run yet",
     .holds = is_boolean_in_later_selection},
    {.name = "narrow-integer-through-register",
     .description =
         "a signed integer lies at the address in a wider register, and has no class of memory",
     .holds = is_narrow_integer_through_register},
});

}  // namespace

std::span<const Predicate> predicates_on_values() {
  return kValuePredicates;
}

}  // namespace plumbline
