#include "inspect/diff.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "gate/stages.h"
#include "inspect/outline.h"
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
  Side(const std::string& path, const DiffOptions& options)
      : artifacts_(read_selected(path, {.jobs = 0}, options.archs)),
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

  Outline outline(const Function& function, const FileNames& names) const {
    LocationPool scratch;
    const std::optional<Function> whole = stages_.with_all_callees(function, scratch);
    return outline_of(whole ? *whole : function, names);
  }

 private:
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

FunctionDiff compare(std::string name, const Outline& base, const Outline& head) {
  return {.name = std::move(name),
          .chains = {absent_from(head.chains_and_callers, base.chains),
                     absent_from(base.chains_and_callers, head.chains)},
          .frames = {absent_from(head.frames, base.frames), absent_from(base.frames, head.frames)},
          .parameters = {absent_from(head.parameters, base.parameters),
                         absent_from(base.parameters, head.parameters)},
          .base_mode = base.mode,
          .head_mode = head.mode,
          .base_located = base.located,
          .head_located = head.located};
}

int percent(const Share& share) {
  return share.total == 0 ? 0 : static_cast<int>(share.kept * 100 / share.total);
}

}  // namespace

int FunctionDiff::coverage_change() const {
  const int change = percent(head_located) - percent(base_located);
  const size_t before = base_located.total - base_located.kept;
  const size_t after = head_located.total - head_located.kept;
  const bool agrees = change < 0 ? after > before : after < before;
  return agrees ? change : 0;
}

bool FunctionDiff::has_loss() const {
  return !chains.lost.empty() || !frames.lost.empty() || !parameters.lost.empty() ||
         head_mode < base_mode || coverage_change() < 0;
}

bool FunctionDiff::has_change() const {
  return !chains.empty() || !frames.empty() || !parameters.empty() || head_mode != base_mode ||
         coverage_change() != 0;
}

bool BuildDiff::has_loss() const {
  return !functions.lost.empty() || std::ranges::any_of(compared, &FunctionDiff::has_loss);
}

BuildDiff compare_builds(const DiffOptions& options) {
  Side base(options.base, options);
  Side head(options.head, options);
  const bool by_image = base.artifacts().size() > 1 || head.artifacts().size() > 1;
  std::vector<Candidate> before = base.candidates(by_image);
  std::vector<Candidate> after = head.candidates(by_image);
  for (const std::string& name : options.kernels) {
    const auto is_it = [&](const Candidate& one) { return one.function->is_named(name); };
    if (std::ranges::none_of(before, is_it) && std::ranges::none_of(after, is_it)) {
      fail("{}, {}: there is no kernel \"{}\"", options.base, options.head, name);
    }
  }
  const auto is_located = [](const Candidate& one) {
    return one.function->debug.mode != Mode::kNone;
  };
  if (std::ranges::none_of(before, is_located) && std::ranges::none_of(after, is_located)) {
    fail("{}, {}: neither has debug information to compare", options.base, options.head);
  }

  std::vector<Pair> pairs;
  pair_by(canonical_symbol, true, before, after, pairs);
  pair_by(stable_name_of, true, before, after, pairs);
  pair_by(source_name_of, false, before, after, pairs);

  BuildDiff diff{options.base, options.head};
  const FileNames names(base.artifacts(), head.artifacts());
  for (const auto& [old, now] : pairs) {
    if (!old.function->is_kernel && !is_located(old) && !is_located(now)) continue;
    diff.compared.push_back(compare(now.name(), base.outline(*old.function, names),
                                    head.outline(*now.function, names)));
  }
  for (const Candidate& one : before) {
    if (base.stands_alone(*one.function)) diff.functions.lost.push_back(one.name());
  }
  for (const Candidate& one : after) {
    if (head.stands_alone(*one.function)) diff.functions.gained.push_back(one.name());
  }
  return diff;
}

}  // namespace plumbline
