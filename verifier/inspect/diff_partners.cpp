#include "inspect/diff_partners.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <tuple>

#include "folders/grouping.h"
#include "readers/read_file.h"
#include "support/parallel.h"

namespace plumbline {
namespace {

/// A hash for each instruction of the earliest stage: its opcode, its line, and how many such came
/// before. Rising.
std::vector<size_t> features_of(const DiffBuild& build, const DiffOptions& options) {
  std::map<size_t, size_t> counts;
  std::vector<size_t> features;
  for (const Artifact& artifact : read_selected(build.files.front(), {}, options.archs)) {
    for (const Function& function : artifact.functions) {
      for (const Instruction& one : function.instructions) {
        const size_t hash = hash_with_line(std::hash<std::string_view>()(one.op),
                                           one.chain != nullptr ? outermost(*one.chain).line : 0);
        features.push_back(hash * 1000003 + counts[hash]++);
      }
    }
  }
  std::ranges::sort(features);
  return features;
}

std::string place_below(const std::string& root, const DiffBuild& build) {
  return std::filesystem::path(build.files.back()).lexically_relative(root);
}

class PartnerSearch {
 public:
  PartnerSearch(const std::vector<DiffBuild>& base, const std::vector<DiffBuild>& head,
                const DiffOptions& options)
      : base_(base),
        head_(head),
        options_(options),
        is_taken_{std::vector<bool>(base.size()), std::vector<bool>(head.size())} {}

  std::vector<std::pair<size_t, size_t>> find() && {
    std::map<std::string, size_t> by_place;
    for (size_t index = 0; index < head_.size(); ++index)
      by_place[place_below(options_.head, head_[index])] = index;
    for (size_t index = 0; index < base_.size(); ++index) {
      const auto same = by_place.find(place_below(options_.base, base_[index]));
      if (same != by_place.end() && share_a_kernel(base_[index], head_[same->second]))
        take(index, same->second);
    }
    pair_by_likeness();
    std::ranges::sort(pairs_);
    return std::move(pairs_);
  }

 private:
  static bool share_a_kernel(const DiffBuild& left, const DiffBuild& right) {
    return std::ranges::any_of(
        left.kernels, [&](const std::string& name) { return right.kernels.contains(name); });
  }

  void take(size_t old, size_t now) {
    if (is_taken_[0][old] || is_taken_[1][now]) return;
    is_taken_[0][old] = is_taken_[1][now] = true;
    pairs_.emplace_back(old, now);
  }

  std::vector<std::vector<size_t>> features_of_side(size_t side) const {
    const std::vector<DiffBuild>& builds = side == 0 ? base_ : head_;
    std::vector<std::vector<size_t>> features(builds.size());
    for_each_in_order(builds.size(), 0, [&](size_t index) {
      if (!is_taken_.at(side)[index]) features[index] = features_of(builds[index], options_);
      return Finish();
    });
    return features;
  }

  void pair_by_likeness() {
    const std::vector<std::vector<size_t>> before = features_of_side(0);
    const std::vector<std::vector<size_t>> after = features_of_side(1);
    std::vector<std::pair<std::tuple<bool, bool, double>, std::pair<size_t, size_t>>> offers;
    for (size_t old = 0; old < base_.size(); ++old) {
      for (size_t now = 0; now < head_.size() && !is_taken_[0][old]; ++now) {
        if (is_taken_[1][now] || base_[old].arch != head_[now].arch ||
            !share_a_kernel(base_[old], head_[now]))
          continue;
        offers.push_back(
            {{base_[old].mode == head_[now].mode, base_[old].kernels == head_[now].kernels,
              folders::overlap_of(before[old], after[now])},
             {old, now}});
      }
    }
    std::ranges::stable_sort(offers, std::greater(), [](const auto& offer) { return offer.first; });
    for (const auto& [likeness, pair] : offers) take(pair.first, pair.second);
  }

  const std::vector<DiffBuild>& base_;
  const std::vector<DiffBuild>& head_;
  const DiffOptions& options_;
  std::array<std::vector<bool>, 2> is_taken_;
  std::vector<std::pair<size_t, size_t>> pairs_;
};

}  // namespace

std::vector<std::pair<size_t, size_t>> find_partners(const std::vector<DiffBuild>& base,
                                                     const std::vector<DiffBuild>& head,
                                                     const DiffOptions& options) {
  return PartnerSearch(base, head, options).find();
}

}  // namespace plumbline
