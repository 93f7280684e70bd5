#include "inspect/lost_chains.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "rules/rule.h"

namespace plumbline {
namespace {

bool is_subsequence(const std::vector<std::string>& part, const std::vector<std::string>& whole) {
  auto next = part.begin();
  for (const std::string& line : whole) {
    if (next != part.end() && *next == line) ++next;
  }
  return next == part.end();
}

/// The files of a compiler in which each side has lines that the other lacks.
std::set<std::string> changed_files_in(const Outline& base, const Outline& head) {
  std::map<std::string, std::array<std::set<uint32_t>, 2>> lines;
  for (const Outline* side : {&base, &head}) {
    for (const auto& [text, chain] : side->chains) {
      for (const OutlineFrame& frame : chain.frames) {
        if (frame.is_of_compiler) lines[frame.file].at(side == &head ? 1 : 0).insert(frame.line);
      }
    }
  }
  std::set<std::string> changed;
  for (const auto& [file, sides] : lines) {
    if (!std::ranges::includes(sides[0], sides[1]) && !std::ranges::includes(sides[1], sides[0]))
      changed.insert(file);
  }
  return changed;
}

std::string line_text(std::string_view file, uint32_t line) {
  return fmt::format("{}:{}", base_name(file), line);
}

std::vector<std::string> statements_of(const OutlineChain& chain) {
  std::vector<std::string> statements;
  statements.reserve(chain.frames.size());
  for (const OutlineFrame& frame : chain.frames)
    statements.push_back(frame.name + ' ' + line_text(frame.file, frame.statement));
  return statements;
}

}  // namespace

LostChains::LostChains(const Outline& base, const Outline& head, const FindingList& base_faults,
                       const FindingList& head_faults, bool is_upgrade)
    : is_upgrade_(is_upgrade),
      is_other_code_(is_upgrade && base.code != head.code),
      changed_files_(changed_files_in(base, head)) {
  for (const ReportFinding* finding : head_faults) {
    if (!finding->limitation || finding->expected.empty() || finding->chain.empty()) continue;
    const FramePattern& row = finding->expected.front().fields;
    known_to_move_.insert(line_text(row.file.value_or(""), row.line.value_or(0)));
  }
  for (const ReportFinding* finding : base_faults) {
    is_all_false_ = is_all_false_ || rule_named(finding->rule).harm == Harm::kAllLinesFalse;
    Lines lines;
    for (const ReportFrame& frame : finding->chain)
      lines.push_back(line_text(frame.fields.file.value_or(""), frame.fields.line.value_or(0)));
    if (finding->severity != Severity::kNote) false_chains_.insert(std::move(lines));
  }
  for (const auto& [text, chain] : base.chains) base_chains_.insert(lines_of(chain.frames));
  for (const auto& [text, chain] : head.chains) {
    head_statements_.insert(statements_of(chain));
    head_has_calls_ = head_has_calls_ || chain.frames.size() > 1;
    for (auto frame = chain.frames.begin(); frame != chain.frames.end(); ++frame) {
      const Lines lines = lines_of({frame, chain.frames.end()});
      head_chains_[lines.front()].emplace(lines, frame->name);
    }
  }
}

LostChains::Lines LostChains::lines_of(const std::vector<OutlineFrame>& frames) const {
  Lines lines;
  for (const OutlineFrame& frame : frames) {
    if (!changed_files_.contains(frame.file)) {
      lines.push_back(fmt::format("{}:{}", frame.file, frame.line));
    } else if (lines.empty() || lines.back() != frame.file) {
      lines.push_back(frame.file);
    }
  }
  return lines;
}

std::string_view LostChains::successor_of(const OutlineChain& chain, bool& has_degraded) const {
  const std::vector<OutlineFrame>& frames = chain.frames;
  const Lines lines = lines_of(frames);
  const auto alike = head_chains_.find(lines.front());
  if (alike == head_chains_.end()) return "";
  const bool is_of_changed_file = std::ranges::any_of(
      frames, [&](const OutlineFrame& one) { return changed_files_.contains(one.file); });
  const bool had_kernels_name = frames.size() > 1 && frames.front().name == frames.back().name;
  for (const auto& [other, name] : alike->second) {
    if (other == lines && is_of_changed_file) return "the compiler's own source has changed";
    if (other == lines && had_kernels_name && name != frames.front().name)
      return "it has gained its names";
    const bool is_new = !base_chains_.contains(other);
    if (is_new && other.size() > lines.size() && is_subsequence(lines, other))
      return "it has gained callers";
    has_degraded = has_degraded || other == lines || is_new;
  }
  return "";
}

bool LostChains::was_wrong(const OutlineChain& chain) const {
  Lines written;
  for (const OutlineFrame& frame : chain.frames)
    written.push_back(line_text(frame.file, frame.line));
  // A finding may start at a caller, and a bare row has only its own line.
  for (auto start = written.begin(); start != written.end(); ++start) {
    if (false_chains_.contains({start, written.end()})) return true;
  }
  return is_all_false_ || false_chains_.contains({written.front()});
}

std::string_view LostChains::excuse_for(const OutlineChain& chain) const {
  bool has_degraded = false;
  if (const std::string_view better = successor_of(chain, has_degraded); !better.empty())
    return better;
  if (was_wrong(chain)) return "it was wrong";
  const OutlineFrame& row = chain.frames.front();
  if (known_to_move_.contains(line_text(row.file, row.line)))
    return "it is among the findings, under a limitation";
  if (is_upgrade_ && !chain.has_work) return "it had only the function's end";
  if (is_upgrade_ && head_statements_.contains(statements_of(chain)))
    return "another line of its statement has the code";
  const bool may_be_optimised = is_other_code_ && !chain.has_effect && !has_degraded &&
                                (chain.frames.size() == 1 || head_has_calls_);
  return may_be_optimised ? "other tools have made other code, which may not need it" : "";
}

}  // namespace plumbline
