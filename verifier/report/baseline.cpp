#include "report/baseline.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "readers/source_name.h"
#include "report/identity.h"
#include "support/text.h"

namespace plumbline {
namespace {

using EntryKind = BaselineEntry::Kind;

BaselineImage baseline_image_of(const ReportArtifact& artifact, const std::string& build) {
  std::optional<std::string> first;
  for (const ReportFunction& function : artifact.functions) {
    std::string name = stable_name_of(function.symbol);
    if (!first || name < *first) first = std::move(name);
  }
  return {artifact.path, artifact.member, std::string(trim(build)),
          short_digest_of(first.value_or(""))};
}

void add_entries_of(const ReportFinding& finding, BaselineEntry entry, Baseline& baseline) {
  if (finding.limitation) entry.kind = EntryKind::kWaived;
  if (finding.accepted) entry.kind = EntryKind::kExpected;
  baseline.entries.push_back(entry);
  for (const size_t image : finding.other_images)
    baseline.entries.emplace_back(entry).image = image;
  // The first reports only counted a finding's other images.
  if (finding.function || !finding.other_images.empty()) return;
  entry.image.reset();
  const size_t images = std::min(finding.count, baseline.images.size());
  if (images > 1) baseline.entries.insert(baseline.entries.end(), images - 1, entry);
}

/// How an entry's image is told to be an earlier one. Each is tried after the one before.
enum class Likeness : uint8_t { kSame, kSameFirstFunction, kSameName, kHasItsFunction, kAny };

std::string whole_name_of(const BaselineImage& image) {
  return short_digest_of(
      fmt::format("{}\n{}\n{}\n{}", image.path, image.member, image.build, image.first_function));
}

std::set<std::string> whole_names_in(const Baseline& baseline) {
  std::set<std::string> names;
  for (const BaselineImage& image : baseline.images) names.insert(whole_name_of(image));
  return names;
}

/// One of the two runs that are compared.
class ComparedRun {
 public:
  ComparedRun(const Baseline& own, const Baseline& other)
      : own_(own), is_paired_(own.entries.size()) {
    const std::set<std::string> others = whole_names_in(other);
    for (const BaselineImage& image : own.images)
      is_in_both_.push_back(others.contains(names_.emplace_back(whole_name_of(image))));
  }

  const std::vector<BaselineEntry>& entries() const { return own_.entries; }
  bool is_paired(size_t index) const { return is_paired_[index]; }
  void pair(size_t index) { is_paired_[index] = true; }

  /// Equal for entries that may be paired. Only an image that one run lacks has moved or changed.
  std::optional<std::string> label_of(const BaselineEntry& entry, Likeness likeness) const {
    if (likeness == Likeness::kAny) return entry.key;
    if (!entry.image) return std::nullopt;
    if (likeness == Likeness::kSame) return entry.key + names_[*entry.image];
    if (is_in_both_[*entry.image]) return std::nullopt;
    const BaselineImage& image = own_.images[*entry.image];
    const std::string label = entry.key + image.build;
    if (likeness == Likeness::kSameFirstFunction) return label + image.first_function;
    if (likeness == Likeness::kHasItsFunction)
      return entry.function || entry.kind == EntryKind::kWaived ? std::optional(label)
                                                                : std::nullopt;
    // A fatbin's number changes as members come and go.
    const std::string member = image.member.substr(0, image.member.rfind(", fatbin "));
    return label + short_digest_of(std::string(base_name(image.path)) + member);
  }

 private:
  const Baseline& own_;
  std::vector<std::string> names_;
  std::vector<bool> is_in_both_;
  std::vector<bool> is_paired_;
};

void pair_entries(ComparedRun& old, EntryKind old_kind, ComparedRun& now, EntryKind kind,
                  Likeness likeness) {
  std::map<std::string, std::deque<size_t>> unpaired;
  for (size_t index = 0; index < old.entries().size(); ++index) {
    const BaselineEntry& entry = old.entries()[index];
    if (entry.kind != old_kind || old.is_paired(index) ||
        (likeness == Likeness::kAny && entry.image))
      continue;
    if (const auto label = old.label_of(entry, likeness)) unpaired[*label].push_back(index);
  }
  for (size_t index = 0; index < now.entries().size() && !unpaired.empty(); ++index) {
    const BaselineEntry& entry = now.entries()[index];
    if (entry.kind != kind || now.is_paired(index)) continue;
    const std::optional<std::string> label = now.label_of(entry, likeness);
    const auto found = label ? unpaired.find(*label) : unpaired.end();
    if (found == unpaired.end() || found->second.empty()) continue;
    old.pair(found->second.front());
    now.pair(index);
    found->second.pop_front();
  }
}

std::string looked_for(const BaselineImage& image, const std::optional<std::string>& function) {
  return short_digest_of(image.build + '\n' + (function ? stable_name_of(*function) : ""));
}

std::vector<FixedFinding> fixed_findings(const Report& report, const Baseline& current,
                                         const Baseline& baseline, const ComparedRun& old) {
  std::set<std::string> checked;
  for (size_t index = 0; index < current.images.size(); ++index) {
    checked.insert(looked_for(current.images[index], std::nullopt));
    for (const ReportFunction& function : report.artifacts[index].functions)
      checked.insert(looked_for(current.images[index], function.symbol));
  }
  std::vector<FixedFinding> fixed;
  std::set<std::string_view> listed;
  for (size_t index = 0; index < baseline.entries.size(); ++index) {
    const BaselineEntry& entry = baseline.entries[index];
    if (entry.kind == EntryKind::kFinding && entry.image && !old.is_paired(index) &&
        checked.contains(looked_for(baseline.images[*entry.image], entry.function)) &&
        (entry.function || listed.insert(entry.identity).second))
      fixed.push_back({entry.identity, entry.id, entry.text, entry.function});
  }
  return fixed;
}

}  // namespace

Baseline baseline_of(const Report& report) {
  Baseline baseline;
  for (const std::string& build : builds_of(report))
    baseline.images.push_back(baseline_image_of(report.artifacts[baseline.images.size()], build));
  const std::vector<std::string> identities = identities_of(report);
  for (size_t index = 0; index < report.findings.size(); ++index) {
    const ReportFinding& finding = report.findings[index];
    add_entries_of(finding,
                   {EntryKind::kFinding, key_of(finding), finding.artifact,
                    finding.limitation.value_or(finding.rule), finding.message, finding.function,
                    identities[index], index},
                   baseline);
  }
  for (size_t index = 0; index < report.not_checked.size(); ++index) {
    const NotChecked& gap = report.not_checked[index];
    if (!gap.may_fail()) continue;
    baseline.entries.push_back({.kind = EntryKind::kGap,
                                .key = key_of(gap),
                                .image = gap.artifact,
                                .id = gap.id,
                                .text = gap.what,
                                .source = index});
  }
  return baseline;
}

void compare_with_baseline(Report& report, const Baseline& baseline, const std::string& path) {
  using enum BaselineEntry::Kind;
  const Baseline current = baseline_of(report);
  ComparedRun old(baseline, current);
  ComparedRun now(current, baseline);
  // What a limitation waived was never taken on as a debt, so it excuses no finding that counts.
  constexpr auto kPairings = std::to_array<std::pair<EntryKind, EntryKind>>({{kFinding, kFinding},
                                                                             {kWaived, kWaived},
                                                                             {kFinding, kWaived},
                                                                             {kFinding, kExpected},
                                                                             {kGap, kGap}});
  for (const auto& [old_kind, kind] : kPairings) {
    for (const Likeness likeness : {Likeness::kSame, Likeness::kSameFirstFunction,
                                    Likeness::kSameName, Likeness::kHasItsFunction, Likeness::kAny})
      pair_entries(old, old_kind, now, kind, likeness);
  }
  for (ReportFinding& finding : report.findings) finding.novelty.reset();
  for (NotChecked& gap : report.not_checked) gap.novelty.reset();
  for (size_t index = 0; index < current.entries.size(); ++index) {
    const BaselineEntry& entry = current.entries[index];
    if (entry.kind == kExpected) continue;
    std::optional<Novelty>& novelty = entry.kind == kGap ? report.not_checked[entry.source].novelty
                                                         : report.findings[entry.source].novelty;
    if (novelty != Novelty::kNew)
      novelty = now.is_paired(index) ? Novelty::kUnchanged : Novelty::kNew;
  }
  report.comparison = Comparison{path, fixed_findings(report, current, baseline, old)};
}

}  // namespace plumbline
