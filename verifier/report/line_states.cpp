#include "report/line_states.h"

#include <algorithm>
#include <tuple>

#include "rules/rule.h"

namespace plumbline {
namespace {

bool is_wholesale_loss(const ReportFinding* finding) {
  const Harm harm = rule_named(finding->rule).harm;
  return harm == Harm::kNoLines || harm == Harm::kAllLinesFalse || harm == Harm::kAllCallersLost;
}

class Overlay {
 public:
  Overlay(const Report& report, const KernelView& kernel)
      : report_(report), columns_(kernel.appearances), last_stage_(kernel.last_stage) {
    for (const Appearance& build : columns_)
      has_lost_all_.push_back(std::ranges::any_of(build.findings, is_wholesale_loss));
  }

  KernelFates lay() && {
    fates_.tree.emplace_back();
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (const auto& locations = columns_[column].function->locations)
        add_locations(column, *locations);
    }
    for (auto& [file, lines] : fates_.lines) {
      for (auto& [line, fate] : lines) fate.state = survival_of(fate);
    }
    for (CallNode& node : fates_.tree) {
      if (node.location != nullptr) node.fate.state = survival_of(node.fate);
      std::ranges::stable_sort(node.callees, {},
                               [&](size_t callee) { return fates_.tree[callee].location->line; });
    }
    for (const Appearance& column : columns_) {
      for (const ReportFinding* finding : column.findings) mark(*finding);
    }
    return std::move(fates_);
  }

 private:
  void count(LineFate& fate, size_t column, size_t amount) const {
    fate.counts.resize(columns_.size());
    fate.counts[column] = fate.counts[column].value_or(0) + amount;
  }

  void add_locations(size_t column, const std::vector<ReportLocation>& locations) {
    std::vector<size_t> totals(locations.size());
    for (size_t index = locations.size(); index-- > 0;) {
      totals[index] += locations[index].count;
      if (const std::optional<size_t> caller = locations[index].caller)
        totals[*caller] += totals[index];
    }
    std::vector<size_t> nodes;
    for (const ReportLocation& location : locations) {
      const size_t caller = location.caller ? nodes[*location.caller] : 0;
      const auto [known, is_new] =
          nodes_.try_emplace({caller, location.file, location.line}, fates_.tree.size());
      if (is_new) {
        fates_.tree[caller].callees.push_back(known->second);
        fates_.tree.push_back({&location});
      }
      count(fates_.tree[known->second].fate, column, totals[nodes.size()]);
      count(fates_.lines[location.file][location.line], column, totals[nodes.size()]);
      nodes.push_back(known->second);
    }
  }

  LineState survival_of(const LineFate& fate) const {
    bool is_kept = false;
    for (size_t column = 0; column < columns_.size(); ++column) {
      const Appearance& build = columns_[column];
      if (report_.artifacts[build.artifact].stage != last_stage_) continue;
      is_kept = is_kept || fate.counts[column] || !build.function->locations;
      if (!fate.counts[column] && has_lost_all_[column]) return LineState::kLost;
    }
    return is_kept ? LineState::kKept : LineState::kOptimisedAway;
  }

  /// A manifest names a file by its last components.
  std::string_view known_file(const FramePattern& frame) const {
    const std::string path = normal_path(frame.file.value_or(""));
    const auto exact = fates_.lines.find(path);
    if (exact != fates_.lines.end()) return exact->first;
    for (const auto& [file, lines] : fates_.lines) {
      if (!path.empty() && share_trailing_components(file, path)) return file;
    }
    return {};
  }

  /// Both the line that the code claims and the one that it should have.
  void mark(const ReportFinding& finding) {
    if (finding.severity == Severity::kNote) return;
    const LineState state = finding.fails ? LineState::kWrong : LineState::kTolerated;
    const auto raise = [&](LineFate& fate) {
      fate.counts.resize(columns_.size());
      fate.state = std::max(fate.state, state);
    };
    for (const std::vector<ReportFrame>* chain : {&finding.chain, &finding.expected}) {
      if (chain->empty()) continue;
      const FramePattern& innermost = chain->front().fields;
      const std::string_view file = known_file(innermost);
      if (!file.empty() && innermost.line) raise(fates_.lines[file][*innermost.line]);
      if (const std::optional<size_t> node = node_of(*chain)) raise(fates_.tree[*node].fate);
    }
  }

  std::optional<size_t> node_of(const std::vector<ReportFrame>& chain) const {
    size_t node = 0;
    for (size_t index = chain.size(); index-- > 0;) {
      const FramePattern& frame = chain[index].fields;
      const auto found = nodes_.find({node, known_file(frame), frame.line.value_or(0)});
      if (found == nodes_.end()) return std::nullopt;
      node = found->second;
    }
    return node;
  }

  const Report& report_;
  const std::vector<Appearance>& columns_;
  Stage last_stage_;
  /// For each column, whether its build has lost its locations wholesale.
  std::vector<bool> has_lost_all_;
  /// By caller, file and line.
  std::map<std::tuple<size_t, std::string_view, uint32_t>, size_t> nodes_;
  KernelFates fates_;
};

}  // namespace

KernelFates fates_of(const Report& report, const KernelView& kernel) {
  return Overlay(report, kernel).lay();
}

}  // namespace plumbline
