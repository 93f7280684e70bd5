#include "inspect/diff_functions.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "gate/stages.h"
#include "inspect/diff_variables.h"
#include "inspect/lost_chains.h"
#include "model/compare.h"
#include "readers/read_file.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

struct Candidate {
  const Function* function;
  /// "sm_90 cubin" in a container, where only like is compared with like.
  std::string image;

  std::string name() const {
    return stable_name_of(function->symbol) + (image.empty() ? "" : " (" + image + ")");
  }
};

class Side {
 public:
  Side(const DiffBuild& build, const DiffOptions& options)
      : artifacts_(read_all(build.files, options.archs)),
        stages_(pointers_to(artifacts_), options.kernels) {}

  std::span<const Artifact* const> artifacts() const { return stages_.artifacts(); }

  /// A function that another calls is compared as part of that one, as it may be inlined.
  bool stands_alone(const Function& function) const {
    return function.is_kernel || (function.debug.mode != Mode::kNone &&
                                  !called_.contains(canonical_symbol(function.symbol)));
  }

  std::vector<Candidate> candidates(bool by_image) {
    std::vector<Candidate> found;
    for (const Artifact& artifact : artifacts_) {
      const std::string image =
          by_image ? std::string(trim(fmt::format("{} {}", artifact.arch, noun_of(artifact.stage))))
                   : "";
      for (const Function* function : stages_.selected_functions(artifact)) {
        found.push_back({function, image});
        for (const Instruction& instruction : function->instructions) {
          if (!instruction.callee().empty()) called_.insert(canonical_symbol(instruction.callee()));
        }
      }
    }
    return found;
  }

  Outline outline(const Function& function, const FileNames& names, SourceFinder& sources) const {
    LocationPool scratch;
    const std::optional<Function> whole = stages_.with_all_callees(function, scratch);
    return outline_of(whole ? *whole : function, names, sources);
  }

 private:
  static std::vector<Artifact> read_all(const std::vector<std::string>& files,
                                        const std::vector<std::string>& archs) {
    std::vector<Artifact> artifacts;
    for (const std::string& path : files)
      std::ranges::move(read_selected(path, {.jobs = 0}, archs), std::back_inserter(artifacts));
    return artifacts;
  }

  static std::vector<const Artifact*> pointers_to(const std::vector<Artifact>& artifacts) {
    std::vector<const Artifact*> pointers;
    pointers.reserve(artifacts.size());
    for (const Artifact& artifact : artifacts) pointers.push_back(&artifact);
    return pointers;
  }

  std::vector<Artifact> artifacts_;
  Stages stages_;
  std::set<std::string> called_;
};

using Pair = std::pair<Candidate, Candidate>;

/// Takes the pairs out of both lists. A name that several share pairs them in order, if
/// `may_repeat`.
void pair_by(std::string (*name_of)(std::string_view), bool may_repeat,
             std::vector<Candidate>& base, std::vector<Candidate>& head, std::vector<Pair>& pairs) {
  std::map<std::pair<std::string, std::string>, std::array<std::vector<Candidate*>, 2>> groups;
  for (Candidate& one : base) groups[{one.image, name_of(one.function->symbol)}][0].push_back(&one);
  for (Candidate& one : head) groups[{one.image, name_of(one.function->symbol)}][1].push_back(&one);
  for (const auto& [key, sides] : groups) {
    const auto& [before, after] = sides;
    if (!may_repeat && before.size() + after.size() > 2) continue;
    for (size_t index = 0; index < std::min(before.size(), after.size()); ++index) {
      pairs.emplace_back(*before[index], *after[index]);
      before[index]->function = after[index]->function = nullptr;
    }
  }
  for (std::vector<Candidate>* side : {&base, &head}) {
    std::erase_if(*side, [](const Candidate& one) { return one.function == nullptr; });
  }
}

std::vector<std::string> absent_from(const std::set<std::string>& others,
                                     const std::set<std::string>& items) {
  std::vector<std::string> absent;
  std::ranges::set_difference(items, others, std::back_inserter(absent));
  return absent;
}

FunctionDiff compare(std::string name, const Outline& base, const Outline& head,
                     const LostChains& lost) {
  FunctionDiff diff{.name = std::move(name),
                    .frames = {{}, absent_from(base.frames, head.frames)},
                    .parameters = {absent_from(head.parameters, base.parameters),
                                   absent_from(base.parameters, head.parameters)},
                    .base_mode = base.mode,
                    .head_mode = head.mode,
                    .base_located = base.located,
                    .head_located = head.located,
                    .is_other_code = lost.is_other_code()};
  std::set<std::string> frames;
  for (const auto& [text, chain] : base.chains) {
    if (head.chains_and_callers.contains(text)) continue;
    if (const std::string_view excuse = lost.excuse_for(chain); !excuse.empty()) {
      diff.excused.push_back({text, std::string(excuse)});
      continue;
    }
    diff.chains.lost.push_back(text);
    for (const OutlineFrame& frame : chain.frames) {
      if (frame.line != 0) frames.insert(frame.text());
    }
  }
  diff.frames.lost = absent_from(head.frames, frames);
  for (const auto& [text, chain] : head.chains) {
    if (!base.chains_and_callers.contains(text)) diff.chains.gained.push_back(text);
  }
  return diff;
}

std::map<std::string, FindingList> by_function(const FindingList& findings) {
  std::map<std::string, FindingList> lists;
  for (const ReportFinding* finding : findings)
    lists[finding->function.value_or("")].push_back(finding);
  return lists;
}

bool has_debug_info(const Candidate& one) {
  return one.function->debug.mode != Mode::kNone;
}

void require_something(const std::vector<Candidate>& before, const std::vector<Candidate>& after,
                       const DiffOptions& options) {
  for (const std::string& name : options.kernels) {
    const auto is_it = [&](const Candidate& one) { return one.function->is_named(name); };
    if (std::ranges::none_of(before, is_it) && std::ranges::none_of(after, is_it)) {
      fail("{}, {}: there is no kernel \"{}\"", options.base, options.head, name);
    }
  }
  if (std::ranges::none_of(before, has_debug_info) && std::ranges::none_of(after, has_debug_info)) {
    fail("{}, {}: neither has debug information to compare", options.base, options.head);
  }
}

}  // namespace

void compare_functions(const DiffBuild& base_build, const DiffBuild& head_build,
                       const DiffOptions& options, bool is_alone, SourceFinder& sources,
                       BuildDiff& diff) {
  Side base(base_build, options);
  Side head(head_build, options);
  const bool by_image = base.artifacts().size() > 1 || head.artifacts().size() > 1;
  std::vector<Candidate> before = base.candidates(by_image);
  std::vector<Candidate> after = head.candidates(by_image);
  if (is_alone) require_something(before, after, options);
  std::map<std::string, FindingList> old_faults = by_function(base_build.findings);
  std::map<std::string, FindingList> new_faults = by_function(head_build.findings);

  std::vector<Pair> pairs;
  pair_by(canonical_symbol, true, before, after, pairs);
  pair_by(stable_name_of, true, before, after, pairs);
  pair_by(source_name_of, false, before, after, pairs);

  const FileNames names(base.artifacts(), head.artifacts());
  for (const auto& [old, now] : pairs) {
    if (!old.function->is_kernel && !has_debug_info(old) && !has_debug_info(now)) continue;
    const Outline base_outline = base.outline(*old.function, names, sources);
    const Outline head_outline = head.outline(*now.function, names, sources);
    const LostChains lost(base_outline, head_outline, old_faults[old.function->symbol],
                          new_faults[now.function->symbol], base_build.makers != head_build.makers);
    diff.compared.push_back(compare(now.name(), base_outline, head_outline, lost));
    diff.compared.back().variables = compare_variables(*old.function, *now.function, sources);
  }
  for (const Candidate& one : before) {
    if (base.stands_alone(*one.function)) diff.functions.lost.push_back(one.name());
  }
  for (const Candidate& one : after) {
    if (head.stands_alone(*one.function)) diff.functions.gained.push_back(one.name());
  }
}

}  // namespace plumbline
