#include "manifest/pattern.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/compare.h"
#include "source/masking.h"

namespace plumbline {
namespace {

constexpr double kOtherNameOrFile = 2;
constexpr double kFrameAddedOrLost = 3;

/// From 1 to 2, rising with the gap.
double number_distance(std::optional<uint32_t> wanted, std::optional<uint32_t> actual) {
  if (!wanted || !actual || wanted == actual) return 0;
  return 2 - 1 / std::abs(static_cast<double>(*wanted) - *actual);
}

double line_distance(const FramePattern& pattern, uint32_t line) {
  return pattern.allows_line(line) ? 0 : number_distance(pattern.line, line);
}

bool is_named(const Subprogram& subprogram, const SourcePath& file, const std::string& name) {
  const std::string_view plain = plain_function_name(subprogram.name);
  if (name == subprogram.name || name == plain) return true;
  // Warp numbers the C++ functions that it makes of one Python function.
  return language_of(file.normal) == Language::kPython &&
         subprogram.linkage_name.starts_with("_Z") &&
         plain.substr(0, plain.find_last_not_of("0123456789") + 1) == name + "_" &&
         !plain.ends_with('_');
}

}  // namespace

bool leaves_helpers_unnamed(const Function& function, const Function* earlier) {
  return !comes_from_tile_ir(function, earlier) && names_every_frame_after_itself(function);
}

PatternMatcher::PatternMatcher(const Manifest& manifest, const Function& function,
                               const Function* earlier)
    : manifest_(manifest),
      stand_in_(leaves_helpers_unnamed(function, earlier) ? function.debug.subprogram : nullptr),
      keeps_columns_(!capabilities(function).optimised) {
  if (earlier == nullptr) return;
  for (const Chain* chain : distinct_chains(*earlier)) {
    for (const Frame* frame : frames_of(chain)) {
      if (frame->subprogram != nullptr)
        definitions_.emplace(frame->subprogram->linkage_name, frame->subprogram);
    }
  }
}

const Chain* PatternMatcher::unfolded(const Chain* chain) const {
  while (manifest_.fold_frames && chain != nullptr && chain->caller != nullptr &&
         !manifest_.has_source(chain->frame.file->normal)) {
    chain = chain->caller;
  }
  return chain;
}

double PatternMatcher::distance(const FramePattern& pattern, const Chain& link) const {
  const Frame& frame = link.frame;
  static const Subprogram unnamed;
  const Subprogram* subprogram = frame.subprogram != nullptr ? frame.subprogram : &unnamed;
  if (subprogram->file == nullptr) {
    const auto defined = definitions_.find(subprogram->linkage_name);
    if (defined != definitions_.end()) subprogram = defined->second;
  }
  double total = line_distance(pattern, frame.line);
  total +=
      number_distance(pattern.column, keeps_columns_ ? frame.column.value_or(0) : frame.column) / 4;
  if (pattern.file && !share_trailing_components(*pattern.file, frame.file->normal)) {
    total += kOtherNameOrFile;
  }
  if (stand_in_ != nullptr && link.caller != nullptr && same_linkage_name(*subprogram, *stand_in_))
    return total;

  if (subprogram->file != nullptr) {
    total += number_distance(pattern.definition_line, subprogram->line) / 2;
  }
  if (pattern.subprogram && !is_named(*subprogram, *frame.file, *pattern.subprogram))
    total += kOtherNameOrFile;
  if (pattern.linkage_name && *pattern.linkage_name != subprogram->linkage_name) total += 1;
  return total;
}

// The keys are all the lines, the innermost line, and one for patterns that give neither.
size_t PatternMatcher::key_of(const ChainPattern& pattern) {
  if (pattern.empty() || !pattern.front().line || pattern.front().last_line) return 0;
  size_t hash = 0;
  for (const FramePattern& frame : pattern) {
    if (!frame.line || frame.last_line) return ~size_t{*pattern.front().line};
    hash = hash_with_line(hash, *frame.line);
  }
  return hash;
}

std::array<size_t, 3> PatternMatcher::keys_of(const Chain* chain) const {
  chain = unfolded(chain);
  const size_t innermost = ~size_t{chain != nullptr ? chain->frame.line : 0};
  size_t hash = 0;
  for (; chain != nullptr; chain = unfolded(chain->caller))
    hash = hash_with_line(hash, chain->frame.line);
  return {hash, innermost, 0};
}

bool PatternMatcher::matches(const ChainPattern& pattern, const Chain* chain) const {
  // As in a glob: after a mismatch, the latest gap takes one more frame.
  auto next = pattern.begin();
  auto after_gap = pattern.begin();
  const Chain* gap_end = nullptr;
  chain = unfolded(chain);
  while (chain != nullptr) {
    if (next != pattern.end() && next->is_gap) {
      after_gap = ++next;
      gap_end = chain;
    } else if (next != pattern.end() && next->allows_line(chain->frame.line) &&
               distance(*next, *chain) == 0) {
      ++next;
      chain = unfolded(chain->caller);
    } else if (gap_end != nullptr) {
      next = after_gap;
      chain = gap_end = unfolded(gap_end->caller);
    } else {
      return false;
    }
  }
  return std::all_of(next, pattern.end(), [](const FramePattern& rest) { return rest.is_gap; });
}

double PatternMatcher::least_distance(const ChainPattern& pattern, const Chain* chain) const {
  double total = 0;
  chain = unfolded(chain);
  for (const FramePattern& frame : pattern) {
    if (frame.is_gap) return 0;
    if (chain == nullptr)
      return std::ranges::any_of(pattern, &FramePattern::is_gap) ? 0 : kFrameAddedOrLost;
    total += line_distance(frame, chain->frame.line);
    chain = unfolded(chain->caller);
  }
  return chain != nullptr ? kFrameAddedOrLost : std::min(total, 2 * kFrameAddedOrLost);
}

double PatternMatcher::distance(const ChainPattern& pattern, const Chain* chain) const {
  // Edit distance; `row[i]` is that of the patterns so far from the first i frames.
  std::vector<const Chain*> frames;
  for (chain = unfolded(chain); chain != nullptr; chain = unfolded(chain->caller))
    frames.push_back(chain);
  std::vector<double> row(frames.size() + 1);
  for (size_t taken = 1; taken < row.size(); ++taken)
    row[taken] = row[taken - 1] + kFrameAddedOrLost;
  for (const FramePattern& wanted : pattern) {
    const double step = wanted.is_gap ? 0 : kFrameAddedOrLost;
    const std::vector<double> above = row;
    row[0] += step;
    for (size_t taken = 1; taken < row.size(); ++taken) {
      row[taken] = std::min({above[taken] + step, row[taken - 1] + step,
                             above[taken - 1] + distance(wanted, *frames[taken - 1])});
    }
  }
  return row.back();
}

}  // namespace plumbline
