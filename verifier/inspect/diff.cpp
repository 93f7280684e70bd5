#include "inspect/diff.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "folders/survey.h"
#include "gate/gate.h"
#include "inspect/diff_functions.h"
#include "inspect/diff_partners.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

int percent(const Share& share) {
  return share.total == 0 ? 0 : static_cast<int>(share.kept * 100 / share.total);
}

void add_artifact(DiffBuild& build, const ReportArtifact& artifact) {
  add_once(build.files, artifact.path);
  for (const Maker& maker : artifact.provenance().makers()) add_once(build.makers, maker);
  build.arch = without_arch_suffix(artifact.arch);
  build.mode = artifact.mode;
  const bool has_kernel = std::ranges::any_of(artifact.functions, &ReportFunction::is_kernel);
  for (const ReportFunction& function : artifact.functions) {
    build.symbols.insert(function.symbol);
    if (function.is_kernel || (!has_kernel && build.kernels.empty()))
      build.kernels.insert(source_name_of(function.symbol));
  }
}

/// A file or a folder, checked.
class CheckedSide {
 public:
  CheckedSide(const std::string& path, const DiffOptions& options)
      : is_folder_(folders::is_folder(path)),
        report_(run_gate({.files = {path},
                          .source_root = options.source_root,
                          .archs = options.archs,
                          .with_locations = false})) {
    // A file is compared even if it cannot be checked.
    if (!is_folder_) builds_.push_back({{path}});
    for (const ReportArtifact& artifact : report_.artifacts) {
      builds_.resize(artifact.build.value_or(0) + 1);
      add_artifact(builds_.back(), artifact);
    }
    for (const ReportFinding& finding : report_.findings) {
      if (!finding.function || is_selected(*finding.function, options))
        builds_[report_.artifacts[finding.artifact].build.value_or(0)].findings.push_back(&finding);
    }
    if (!is_folder_) return;
    if (builds_.empty())
      fail("{}", report_.errors.empty() ? path + ": there is no build" : report_.errors.front());
    const auto is_wanted = [&](const std::string& name) { return is_selected(name, options); };
    std::erase_if(builds_, [&](const DiffBuild& build) {
      return std::ranges::none_of(build.symbols, is_wanted);
    });
  }

  bool is_folder() const { return is_folder_; }
  const Report& report() const { return report_; }
  const std::vector<DiffBuild>& builds() const { return builds_; }

 private:
  static bool is_selected(const std::string& symbol, const DiffOptions& options) {
    const std::string name = source_name_of(symbol);
    return options.kernels.empty() || contains(options.kernels, symbol) ||
           contains(options.kernels, name) || contains(options.kernels, plain_function_name(name));
  }

  bool is_folder_;
  Report report_;
  std::vector<DiffBuild> builds_;
};

/// One for each cause.
std::vector<FaultGroup> groups_of(const FindingList& findings, const Report& report) {
  std::map<size_t, FaultGroup> groups;
  for (const ReportFinding* finding : findings) {
    FaultGroup& group = groups[finding->cause];
    if (group.findings++ == 0) {
      const Headline* headline = report.headline_of(*finding);
      group.id = finding->limitation.value_or(finding->rule);
      group.title = headline != nullptr ? headline->title : finding->message;
    }
    group.is_known = finding->limitation.has_value();
    group.is_error = group.is_error || finding->severity == Severity::kError;
    const std::vector<ReportFrame>& chain = finding->is_exact ? finding->expected : finding->chain;
    std::string place = source_name_of(finding->function.value_or(""));
    if (!chain.empty()) {
      const FramePattern& row = chain.front().fields;
      place += fmt::format(" {}:{}", base_name(row.file.value_or("")), row.line.value_or(0));
    }
    if (!place.empty()) group.places.insert(place);
  }
  std::vector<FaultGroup> listed;
  listed.reserve(groups.size());
  for (auto& [cause, group] : groups) listed.push_back(std::move(group));
  return listed;
}

class Comparer {
 public:
  explicit Comparer(const DiffOptions& options)
      : options_(options),
        base_(options.base, options),
        head_(options.head, options),
        diff_{options.base, options.head} {}

  BuildDiff compare() && {
    const std::vector<DiffBuild>& before = base_.builds();
    const std::vector<DiffBuild>& after = head_.builds();
    const bool is_alone = !base_.is_folder() && !head_.is_folder();
    if (before.empty() && after.empty())
      fail("{}, {}: there is no kernel \"{}\"", options_.base, options_.head,
           join(options_.kernels, "\", \""));
    std::set<const DiffBuild*> paired;
    SourceFinder sources(options_.source_root);
    for (const auto& [old, now] : is_alone ? std::vector<std::pair<size_t, size_t>>(1)
                                           : find_partners(before, after, options_)) {
      compare_functions(before[old], after[now], options_, is_alone, sources, diff_);
      add(compare_faults(before[old].findings, after[now].findings));
      diff_.partners.emplace_back(before[old].files.back(), after[now].files.back());
      paired.insert({&before[old], &after[now]});
    }
    list_others(base_, head_, paired, diff_.without_partner.lost, diff_.functions.lost);
    list_others(head_, base_, paired, diff_.without_partner.gained, diff_.functions.gained);
    for (const DiffBuild& build : after) {
      if (!paired.contains(&build))
        std::ranges::copy_if(build.findings, std::back_inserter(faults_.newly_broken),
                             &ReportFinding::fails);
    }
    diff_.fixed = groups_of(faults_.fixed, base_.report());
    diff_.newly_broken = groups_of(faults_.newly_broken, head_.report());
    diff_.unchanged = groups_of(faults_.unchanged, head_.report());
    for (const CheckedSide* side : {&base_, &head_}) {
      if (side->is_folder())
        std::ranges::copy(side->report().errors, std::back_inserter(diff_.errors));
    }
    return std::move(diff_);
  }

 private:
  void add(const FaultChanges& changes) {
    std::ranges::copy(changes.fixed, std::back_inserter(faults_.fixed));
    std::ranges::copy(changes.newly_broken, std::back_inserter(faults_.newly_broken));
    std::ranges::copy(changes.unchanged, std::back_inserter(faults_.unchanged));
  }

  /// A cache may hold more or fewer variants of a kernel. Only one that is gone is a loss.
  static void list_others(const CheckedSide& own, const CheckedSide& other,
                          const std::set<const DiffBuild*>& paired,
                          std::vector<std::string>& builds, std::vector<std::string>& kernels) {
    const auto name_in = [](const DiffBuild& build, const std::string& kernel) {
      return build.arch.empty() ? kernel : fmt::format("{} ({})", kernel, build.arch);
    };
    std::set<std::string> known;
    for (const DiffBuild& build : other.builds()) {
      for (const std::string& kernel : build.kernels) known.insert(name_in(build, kernel));
    }
    for (const DiffBuild& build : own.builds()) {
      if (paired.contains(&build)) continue;
      builds.push_back(build.files.back());
      for (const std::string& kernel : build.kernels) {
        if (known.insert(name_in(build, kernel)).second) kernels.push_back(name_in(build, kernel));
      }
    }
  }

  const DiffOptions& options_;
  CheckedSide base_;
  CheckedSide head_;
  BuildDiff diff_;
  FaultChanges faults_;
};

}  // namespace

int FunctionDiff::coverage_change() const {
  const int change = percent(head_located) - percent(base_located);
  const size_t before = base_located.total - base_located.kept;
  const size_t after = head_located.total - head_located.kept;
  const bool agrees = change < 0 ? after > before : after < before;
  // Optimisers differ in how much they merge, and merged code has no line.
  constexpr int kOptimisersMargin = 20;
  return agrees && (!is_other_code || std::abs(change) > kOptimisersMargin) ? change : 0;
}

bool FunctionDiff::has_loss() const {
  return !chains.lost.empty() || !frames.lost.empty() || !parameters.lost.empty() ||
         !variables.lost.empty() || head_mode < base_mode || coverage_change() < 0;
}

bool FunctionDiff::has_change() const {
  return !chains.empty() || !excused.empty() || !frames.empty() || !parameters.empty() ||
         !variables.empty() || head_mode != base_mode || coverage_change() != 0;
}

bool BuildDiff::is_loss(const FaultGroup& broken) const {
  return !broken.is_known || std::ranges::none_of(fixed, [](const FaultGroup& one) {
    return one.is_error && !one.is_known;
  });
}

bool BuildDiff::has_loss() const {
  return !functions.lost.empty() ||
         std::ranges::any_of(newly_broken, [&](const FaultGroup& one) { return is_loss(one); }) ||
         std::ranges::any_of(compared, &FunctionDiff::has_loss);
}

BuildDiff compare_builds(const DiffOptions& options) {
  return Comparer(options).compare();
}

}  // namespace plumbline
