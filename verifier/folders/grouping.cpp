#include "folders/grouping.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "links/links.h"
#include "model/compare.h"
#include "support/text.h"

namespace plumbline::folders {
namespace {

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.rfind('/') + 1);
}

std::string_view stem_of(std::string_view path) {
  return base_name(path).substr(0, base_name(path).rfind('.'));
}

/// In one folder; how many folders they share; whether `k.ll` or `k.sm_90.ptx` names
/// `k.sm_90.cubin`, and by how many letters; how alike the paths end, as `ptx/a/k.ptx` and
/// `bin/a/k.cubin` do.
using Nearness = std::tuple<bool, size_t, size_t, size_t>;

Nearness nearness_of(std::string_view earlier, std::string_view later) {
  const std::string_view ours = folder_of(earlier);
  const std::string_view theirs = folder_of(later);
  const std::string_view stem = stem_of(earlier);
  const std::string_view name = base_name(later);
  const bool is_named_after = name.starts_with(stem) && name.substr(stem.size()).starts_with('.');
  const auto shared_end =
      std::ranges::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend());
  return {ours == theirs, std::count(ours.begin(), std::ranges::mismatch(ours, theirs).in1, '/'),
          is_named_after ? stem.size() : 0, std::count(ours.rbegin(), shared_end.in1, '/')};
}

const Synopsis::Definition& definition_in(const Synopsis& file, const std::string& symbol) {
  return *std::ranges::lower_bound(file.definitions, symbol, {}, &Synopsis::Definition::symbol);
}

class Grouping {
 public:
  explicit Grouping(const std::vector<Synopsis>& files)
      : files_(files), origins_(files.size()), is_used_(files.size()), is_placed_(files.size()) {
    for (size_t index = 0; index < files.size(); ++index) {
      for (const Synopsis::Definition& one : files[index].definitions) {
        definers_[{one.symbol, ""}].push_back(index);
        definers_[{one.symbol, folder_of(files[index].path)}].push_back(index);
      }
    }
  }

  std::vector<FoundBuild> group() && {
    find_origins();
    std::vector<std::set<size_t>> members(files_.size());
    for (size_t index = 0; index < files_.size(); ++index) {
      if (!is_used_[index]) gather(index, members[index]);
    }
    // Kernels first, since a unit of device functions may turn out to be part of their builds.
    std::vector<FoundBuild> builds;
    for (const bool has_kernel : {true, false}) {
      for (size_t last = 0; last < files_.size(); ++last) {
        if (!is_used_[last] && !is_placed_[last] && files_[last].has_kernel == has_kernel)
          builds.push_back(build_of(last, members[last]));
      }
    }
    return builds;
  }

 private:
  struct Choice {
    size_t later = 0;
    size_t earlier = 0;
    /// The later one embeds just this code.
    bool is_proven = false;
    Nearness nearness;
  };

  /// In any folder, if `folder` is empty.
  std::span<const size_t> definers(const std::string& symbol, std::string_view folder) const {
    const auto found = definers_.find({symbol, folder});
    return found != definers_.end() ? found->second : std::span<const size_t>();
  }

  /// The candidate of the greatest rank. In a tie, the one that shares most lines.
  template <typename Rank>
  std::optional<size_t> best_of(std::span<const size_t> candidates, const Synopsis& file,
                                const Rank& rank_of) const {
    std::vector<size_t> best;
    decltype(rank_of(file)) best_rank;
    for (const size_t index : candidates) {
      const auto rank = rank_of(files_[index]);
      if (!rank || rank < best_rank) continue;
      if (rank > best_rank) best.clear();
      best_rank = rank;
      best.push_back(index);
    }
    if (best.size() <= 1) return best.empty() ? std::nullopt : std::optional(best.front());
    return std::ranges::max(best, {},
                            [&](size_t one) { return overlap_of(files_[one].lines, file.lines); });
  }

  std::optional<Choice> origin_of(size_t later, const Synopsis::Definition& wanted) const {
    const Synopsis& file = files_[later];
    const auto is_proven = [&](const Synopsis& other) {
      return wanted.ptx && definition_in(other, wanted.symbol).ptx == wanted.ptx;
    };
    const auto rank_of = [&](const Synopsis& other) {
      const bool is_candidate = other.stage < file.stage && other.has_kernel == file.has_kernel;
      if (!is_candidate) return std::optional<std::tuple<bool, Stage, bool, bool, Nearness>>();
      const bool fits_mode = other.stage == Stage::kBytecode || other.mode == file.mode;
      const bool fits_arch = without_arch_suffix(other.arch) == without_arch_suffix(file.arch);
      const Nearness nearness = nearness_of(other.path, file.path);
      // Beside each other, files that do not fit are a finding. Apart, they are two builds.
      const bool may_be = std::get<0>(nearness) || is_proven(other) ||
                          (fits_mode && (!wanted.ptx || other.stage != Stage::kPtx) &&
                           overlap_of(other.lines, file.lines) > 0);
      return may_be ? std::optional(
                          std::tuple(is_proven(other), other.stage, fits_mode, fits_arch, nearness))
                    : std::nullopt;
    };
    std::optional<size_t> best =
        best_of(definers(wanted.symbol, folder_of(file.path)), file, rank_of);
    if (!best) best = best_of(definers(wanted.symbol, ""), file, rank_of);
    if (!best) return std::nullopt;
    return Choice{later, *best, is_proven(files_[*best]),
                  nearness_of(files_[*best].path, file.path)};
  }

  /// Of the files of one stage that would have one origin, only the surest have it. But several
  /// architectures and modes may come from one file beside them.
  void find_origins() {
    std::vector<Choice> choices;
    std::map<std::pair<size_t, Stage>, std::pair<bool, Nearness>> surest;
    const auto claim_of = [&](const Choice& choice) -> auto& {
      return surest[{choice.earlier, files_[choice.later].stage}];
    };
    for (size_t later = 0; later < files_.size(); ++later) {
      for (const Synopsis::Definition& wanted : files_[later].definitions) {
        const std::optional<Choice> choice = origin_of(later, wanted);
        if (!choice) continue;
        choices.push_back(*choice);
        claim_of(*choice) = std::max(claim_of(*choice), {choice->is_proven, choice->nearness});
      }
    }
    for (const Choice& choice : choices) {
      const bool is_in_place = std::get<0>(choice.nearness) && std::get<2>(choice.nearness) > 0;
      const bool is_surest = claim_of(choice) == std::pair(choice.is_proven, choice.nearness);
      if (!choice.is_proven && !is_in_place && !is_surest) continue;
      add_once(origins_[choice.later], choice.earlier);
      is_used_[choice.earlier] = true;
    }
  }

  void gather(size_t index, std::set<size_t>& members) const {
    if (!members.insert(index).second) return;
    for (const size_t origin : origins_[index]) gather(origin, members);
    const Synopsis& file = files_[index];
    const auto rank_of = [&](const Synopsis& other) {
      const bool is_candidate =
          other.stage == file.stage && !other.has_kernel && other.arch == file.arch;
      return is_candidate
                 ? std::optional(std::tuple(members.contains(&other - files_.data()),
                                            other.mode == file.mode, letters_shared(other, file)))
                 : std::nullopt;
    };
    for (const std::string& callee : file.callees) {
      if (const auto unit = best_of(definers(callee, folder_of(file.path)), file, rank_of))
        gather(*unit, members);
    }
  }

  static size_t letters_shared(const Synopsis& left, const Synopsis& right) {
    return std::ranges::mismatch(left.path, right.path).in1 - left.path.begin();
  }

  FoundBuild build_of(size_t last, const std::set<size_t>& members) {
    FoundBuild build;
    for (const size_t index : members) {
      const Synopsis& file = files_[index];
      build.files.push_back(file.path);
      // A kernel that a later stage lacks is a finding on the earlier one.
      const bool keeps_its_kernels =
          !file.has_kernel ||
          std::ranges::includes(files_[last].definitions, file.definitions, {},
                                &Synopsis::Definition::symbol, &Synopsis::Definition::symbol);
      if (is_placed_[index] && keeps_its_kernels) build.shared.push_back(file.path);
      is_placed_[index] = true;
    }
    return build;
  }

  const std::vector<Synopsis>& files_;
  /// By symbol and folder.
  std::map<std::pair<std::string_view, std::string_view>, std::vector<size_t>> definers_;
  std::vector<std::vector<size_t>> origins_;
  std::vector<bool> is_used_;
  std::vector<bool> is_placed_;
};

}  // namespace

Synopsis synopsis_of(const Artifact& artifact) {
  Synopsis synopsis{artifact.path, artifact.stage, artifact.arch, artifact.mode,
                    std::ranges::any_of(artifact.functions, &Function::is_kernel)};
  std::set<std::string> callees;
  std::set<size_t> lines;
  for (const Function& function : artifact.functions) {
    if (function.is_kernel == synopsis.has_kernel)
      synopsis.definitions.push_back({canonical_symbol(function.symbol), hash_of_ptx(function)});
    for (const Instruction& instruction : function.instructions) {
      if (!instruction.callee().empty()) callees.insert(canonical_symbol(instruction.callee()));
    }
    for (const Chain* chain : distinct_chains(function)) {
      for (; chain != nullptr; chain = chain->caller) {
        lines.insert(
            hash_with_line(std::hash<std::string_view>()(base_name(chain->frame.file->normal)),
                           chain->frame.line));
      }
    }
  }
  for (const Function& function : artifact.functions)
    callees.erase(canonical_symbol(function.symbol));
  std::ranges::sort(synopsis.definitions, {}, &Synopsis::Definition::symbol);
  synopsis.callees.assign(callees.begin(), callees.end());
  synopsis.lines.assign(lines.begin(), lines.end());
  return synopsis;
}

std::vector<FoundBuild> group_stages(const std::vector<Synopsis>& files) {
  return Grouping(files).group();
}

double overlap_of(const std::vector<size_t>& left, const std::vector<size_t>& right) {
  size_t shared = 0;
  auto other = right.begin();
  for (const size_t item : left) {
    while (other != right.end() && *other < item) ++other;
    if (other != right.end() && *other == item) ++shared;
  }
  return shared == 0 ? 0
                     : static_cast<double>(shared) /
                           static_cast<double>(left.size() + right.size() - shared);
}

}  // namespace plumbline::folders
