#include "gate/headline.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include <fmt/core.h>

#include "model/compare.h"
#include "readers/source_name.h"
#include "report/names.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kNamesShown = 3;

/// "`a`, `b` and 2 more".
std::string listed(const std::set<std::string>& names) {
  std::vector<std::string> shown;
  for (const std::string& name : names) {
    if (shown.size() < kNamesShown) shown.push_back('`' + abbreviate(name, kSymbolLimit) + '`');
  }
  if (names.size() > shown.size())
    shown.push_back(fmt::format("{} more", names.size() - shown.size()));
  if (shown.size() < 2) return join(shown, "");
  return join(std::span(shown).first(shown.size() - 1), ", ") + " and " + shown.back();
}

std::string_view is_or_are(size_t count) {
  return count == 1 ? "is" : "are";
}

std::string in_words(int64_t shift, std::string_view unit) {
  const auto size = static_cast<size_t>(std::abs(shift));
  return fmt::format("{}{}{} {}", size == 1 ? "one" : std::to_string(size), unit,
                     size == 1 || unit.empty() ? "" : "s", shift < 0 ? "early" : "late");
}

class HeadlineWriter {
 public:
  HeadlineWriter(const Bug& bug, const Report& report, std::span<const Clue> clues)
      : bug_(bug), report_(report), first_(&report.findings[bug.findings.front()]) {
    for (const size_t index : bug.findings) {
      const ReportFinding& finding = report.findings[index];
      if (finding.severity > first_->severity) first_ = &finding;
      if (finding.function) functions_.insert(canonical_symbol(*finding.function));
      add_frames(finding, clues[index]);
    }
  }

  Headline write() const {
    if (first_->limitation) {
      const ReportLimitation& known =
          *std::ranges::find(report_.limitations, *first_->limitation, &ReportLimitation::id);
      return {known.title, bug_.first_stage, known.remedy};
    }
    return {title(), bug_.first_stage, next_step()};
  }

 private:
  void add_frames(const ReportFinding& finding, const Clue& clue) {
    const Diagnosis& diagnosis = clue.diagnosis;
    if (diagnosis.kind == Diagnosis::Kind::kDefinitionsShifted) has_shifted_definitions_ = true;
    if (diagnosis.kind != bug_.kind && bug_.kind != Diagnosis::Kind::kOnOneLine) return;
    is_guess_ = is_guess_ && diagnosis.is_guess;
    const std::vector<ReportFrame>& chain =
        finding.chain.empty() ? finding.expected : finding.chain;
    chains_.insert(join(chain, "<", [](const ReportFrame& frame) {
      return fmt::format("{}:{}", base_name(frame.fields.file.value_or("")),
                         frame.fields.line.value_or(0));
    }));
    if (!diagnosis.false_file.empty()) {
      false_files_.emplace(base_name(diagnosis.false_file));
    } else if (!finding.chain.empty()) {
      false_files_.emplace(base_name(finding.chain.front().fields.file.value_or("")));
    }
    const std::string kernel = source_name_of(finding.function.value_or(""));
    for (const FramePattern& frame : diagnosis.frames) {
      // Triton names every frame after the kernel.
      const bool is_nameless = frame.subprogram == kernel &&
                               bug_.kind >= Diagnosis::Kind::kCallersLost &&
                               bug_.kind <= Diagnosis::Kind::kOtherCallSite;
      if (frame.subprogram && !is_nameless) names_.emplace(plain_function_name(*frame.subprogram));
      if (frame.file) lines_[std::string(base_name(*frame.file))].insert(frame.line.value_or(0));
    }
    if (clue.lines != nullptr) all_lines_.insert(clue.lines.get());
  }

  /// Whether the functions have no line of those files that is right.
  bool is_every_line() const {
    return std::ranges::all_of(all_lines_, [&](const auto* by_file) {
      return std::ranges::all_of(*by_file, [&](const auto& file) {
        const auto shifted = lines_.find(std::string(base_name(file.first)));
        return shifted == lines_.end() || std::ranges::all_of(file.second, [&](uint32_t line) {
                 return shifted->second.contains(static_cast<uint32_t>(line - bug_.amount));
               });
      });
    });
  }

  std::string files() const {
    std::set<std::string> names;
    for (const auto& [name, lines] : lines_) names.insert(name);
    return names.empty() ? "the source" : listed(names);
  }

  std::string names() const { return names_.empty() ? "a helper" : listed(names_); }

  std::string extent() const {
    return fmt::format("{} in {}", counted(chains_.size(), "chain"),
                       counted(functions_.size(), "kernel"));
  }

  std::string shifted_lines() const {
    size_t count = 0;
    for (const auto& [name, lines] : lines_) count += lines.size();
    const std::string shift = in_words(bug_.amount, std::abs(bug_.amount) == 1 ? "" : " line");
    if ((has_shifted_definitions_ && (count > 1 || is_guess_)) || (count > 1 && is_every_line()))
      return fmt::format("every line of {} {} {}", files(), is_guess_ ? "seems to be" : "is",
                         shift);
    if (count == 1) {
      return fmt::format("line {} of {} {} {}", *lines_.begin()->second.begin(), files(),
                         is_guess_ ? "seems to be" : "is", in_words(bug_.amount, " line"));
    }
    return fmt::format("{} lines of {} {} {}", count, files(), is_guess_ ? "seem to be" : "are",
                       shift);
  }

  std::string as_found() const {
    std::string where;
    if (!first_->chain.empty() && first_->severity != Severity::kNote) {
      const FramePattern& row = first_->chain.front().fields;
      where = fmt::format(" ({}:{})", abbreviate(base_name(row.file.value_or("")), kSymbolLimit),
                          row.line.value_or(0));
    }
    return first_->message + where +
           (functions_.size() > 1 ? ", in " + counted(functions_.size(), "function") : "");
  }

  std::string title() const {
    using enum Diagnosis::Kind;
    if (first_->near_limitation || first_->severity == Severity::kNote) return as_found();
    switch (bug_.kind) {
      case kUnlocated:
        return fmt::format("code has lost its location in {}",
                           counted(functions_.size(), "kernel"));
      case kAtTopOfFile:
        return fmt::format("code is charged to line {} of {}: {}", bug_.amount, files(), extent());
      case kOnOneLine:
        return fmt::format(
            "the code of several lines is charged to line {} of {}",
            first_->chain.empty() ? 0 : first_->chain.front().fields.line.value_or(0),
            listed(false_files_));
      case kOtherFile:
        return fmt::format("lines of {} are charged to another file, {}",
                           lines_.empty() ? names() : files(), listed(false_files_));
      case kLinesShifted:
        return shifted_lines();
      case kCallersLost:
        return fmt::format("the callers of {} are missing from {}", names(), extent());
      case kFlattened:
        return fmt::format("the inlined code of {} is charged to its caller's line: {}", names(),
                           extent());
      case kFramesMissing:
        return fmt::format("{} {} missing from {}", names(),
                           is_or_are(std::max<size_t>(names_.size(), 1)), extent());
      case kFramesAdded:
        return fmt::format("a frame of {} is added to {}", names(), extent());
      case kReversed:
        return fmt::format("callers and callees are swapped in {}", extent());
      case kOtherCallSite:
        return fmt::format("{} {} the wrong call site in {}", names(),
                           names_.size() > 1 ? "have" : "has", extent());
      case kDefinitionsShifted:
        return fmt::format("{} {} defined {}", names(), is_or_are(names_.size()),
                           in_words(bug_.amount, " line"));
      case kColumnsShifted:
        return fmt::format("columns of {} are {}", files(), in_words(bug_.amount, ""));
      case kOtherName:
        if (names_.empty()) return as_found();
        return fmt::format("frames of {} have another name in {}", names(), extent());
      case kOtherLinkageName:
        return first_->expected.empty() ? as_found()
                                        : fmt::format("the linkage name of {} is wrong", names());
      default:
        return as_found();
    }
  }

  /// Whether the function has an earlier stage, in the artifact that has the bug first.
  bool has_earlier_stage() const {
    const std::vector<ReportFunction>& functions = report_.artifacts[first_->artifact].functions;
    const auto found = std::ranges::find(functions, first_->function, &ReportFunction::symbol);
    return found != functions.end() && !found->compared_with.empty() &&
           found->compared_with.front() != "manifest";
  }

  std::string next_step() const {
    if (first_->near_limitation)
      return "It looks like a known limitation on another version; try " +
             first_->near_limitation->command;
    const bool is_only_promised = std::ranges::all_of(bug_.findings, [&](size_t index) {
      return report_.findings[index].manifest_entry.has_value();
    });
    if (is_only_promised)
      return "Mend the compiler; or, if the change is meant, update the manifest with plumbline "
             "snapshot.";
    if (is_from_run(first_->rule))
      return "Run it without --expect to see each line with its values. plumbline dump --variables "
             "shows where they are looked for.";
    if (first_->severity == Severity::kNote || (first_->chain.empty() && first_->expected.empty()))
      return fmt::format("Read what plumbline explain {} says.", first_->rule);
    if (has_earlier_stage())
      return "The stage before is right, so the tool between is at fault. For an assembler, "
             "plumbline triage "
             "--toolchain all --reduce DIR on these files finds a version without it, and writes a "
             "bug report.";
    if (bug_.first_stage <= Stage::kLlvmIr)
      return "If the source has changed since this build, build again. Else report it to the front "
             "end's authors.";
    return "If the source has changed since this build, build again. Else give the earlier stages "
           "too, which "
           "shows the tool that is at fault.";
  }

  const Bug& bug_;
  const Report& report_;
  /// The first of the greatest severity.
  const ReportFinding* first_;
  std::set<std::string> functions_;
  std::set<std::string> chains_;
  std::set<std::string> names_;
  std::set<std::string> false_files_;
  /// The true ones, by the file's name.
  std::map<std::string, std::set<uint32_t>> lines_;
  std::set<const decltype(Clue::lines)::element_type*> all_lines_;
  bool has_shifted_definitions_ = false;
  bool is_guess_ = true;
};

}  // namespace

Headline headline_for(const Bug& bug, const Report& report, std::span<const Clue> clues) {
  return HeadlineWriter(bug, report, clues).write();
}

}  // namespace plumbline
