#include "triage/merge.h"

#include <algorithm>
#include <map>
#include <utility>

#include "support/error.h"
#include "support/text.h"
#include "triage/causes.h"

namespace plumbline::triage {
namespace {

/// A shard's report as compose was given it: the inputs, and then each cell.
Report take_apart(const Report& shard, const Matrix& matrix, std::vector<Outcome>& outcomes) {
  Report inputs{.manifest = shard.manifest,
                .errors = shard.errors,
                .errors_behind_findings = shard.errors_behind_findings,
                .config = shard.config};
  for (std::vector<std::string>* errors : {&inputs.errors, &inputs.errors_behind_findings})
    std::erase_if(*errors, [](const std::string& error) { return error.starts_with(kGapsStart); });
  std::vector<Report> made(shard.artifacts.size());
  const auto part_of = [&](size_t artifact) -> Report& {
    return shard.artifacts[artifact].assembled ? made[artifact] : inputs;
  };
  const auto mention = [&](Report& part, const std::optional<std::string>& id) {
    const auto found = std::ranges::find(shard.limitations, id, &ReportLimitation::id);
    if (found != shard.limitations.end()) part.limitations.push_back(*found);
  };
  for (size_t index = 0; index < shard.artifacts.size(); ++index)
    part_of(index).artifacts.push_back(shard.artifacts[index]);
  for (ReportFinding finding : shard.findings) {
    Report& part = part_of(finding.artifact);
    if (&part != &inputs) finding.artifact = 0;
    mention(part, finding.limitation);
    part.findings.push_back(std::move(finding));
  }
  for (NotChecked gap : shard.not_checked) {
    Report& part = gap.artifact ? part_of(*gap.artifact) : inputs;
    if (&part != &inputs) gap.artifact = 0;
    part.not_checked.push_back(std::move(gap));
  }
  for (const Cell& cell : matrix.cells) {
    outcomes.push_back({cell, cell.artifact ? std::move(made[*cell.artifact]) : Report()});
    mention(outcomes.back().report, cell.limitation);
  }
  return inputs;
}

void require_all_shards(const std::vector<std::string>& paths, const std::vector<Report>& reports,
                        const Matrix& first) {
  std::map<size_t, std::string_view> seen;
  for (size_t index = 0; index < reports.size(); ++index) {
    const std::optional<Matrix>& matrix = reports[index].matrix;
    if (!matrix || matrix->id != first.id || matrix->shards != first.shards ||
        matrix->rows.size() != first.rows.size() ||
        matrix->toolchains.size() != first.toolchains.size()) {
      fail("{}: it is not a shard of the same triage as the others", paths[index]);
    }
    const auto [known, is_new] = seen.emplace(matrix->shard, paths[index]);
    if (!is_new)
      fail("{}: it is shard {}, and so is {}", paths[index], matrix->shard, known->second);
  }
  for (size_t shard = 1; shard <= first.shards; ++shard) {
    if (!seen.contains(shard))
      fail("{}: shard {} of {} is missing", paths.front(), shard, first.shards);
  }
}

/// The example of a whole triage is the example of the shard that has its row.
void take_blames(const Report& shard, const Matrix& part, Report& whole, const Matrix& matrix) {
  const auto example_row = [](const Cause& cause, const Matrix& of) {
    return cause.example_cell ? std::optional(of.cells[*cause.example_cell].row) : std::nullopt;
  };
  for (const Cause& known : shard.causes) {
    for (Cause& cause : whole.causes) {
      if (known.example_cell && cause.id == known.id &&
          example_row(cause, matrix) == example_row(known, part))
        cause.blame = known.blame;
    }
  }
}

Comparison joined(Comparison merged, const Comparison& added) {
  for (const FixedFinding& fixed : added.fixed) add_once(merged.fixed, fixed);
  merged.excuses_old = merged.excuses_old && added.excuses_old;
  return merged;
}

void add_comparison(Report& whole, const Report& part) {
  if (const std::optional<Comparison> added = part.comparison)
    whole.comparison = joined(whole.comparison.value_or(*added), *added);
}

Report merge_shards(const std::vector<Report>& shards, Matrix matrix) {
  std::vector<Outcome> outcomes;
  Report inputs;
  for (const Report& shard : shards) {
    if (shard.matrix) inputs = take_apart(shard, *shard.matrix, outcomes);
  }
  std::ranges::stable_sort(outcomes, {}, [](const Outcome& outcome) { return outcome.cell.row; });
  matrix.shard = matrix.shards = 1;
  const bool fails_on_warning = matrix.fails_on_warning;
  Report whole = compose(std::move(inputs), std::move(matrix), outcomes);
  for (const Report& shard : shards) {
    if (shard.matrix && whole.matrix) take_blames(shard, *shard.matrix, whole, *whole.matrix);
    add_comparison(whole, shard);
  }
  decide(whole, {fails_on_warning, whole.comparison && whole.comparison->excuses_old});
  return whole;
}

Report one_after_another(const std::vector<Report>& reports) {
  Report whole{.verdict = Verdict::kPass,
               .toolchain = reports.front().toolchain,
               .manifest = reports.front().manifest,
               .config = reports.front().config};
  size_t causes = 0;
  for (Report part : reports) {
    const size_t causes_before = causes;
    for (ReportFinding& finding : part.findings)
      causes = std::max(causes, (finding.cause += causes_before) + 1);
    for (const auto& [number, headline] : part.headlines)
      whole.headlines.emplace(number + causes_before, headline);
    append(whole, part);
    whole.verdict = std::max(whole.verdict, part.verdict);
    std::ranges::copy(part.errors, std::back_inserter(whole.errors));
    std::ranges::copy(part.errors_behind_findings,
                      std::back_inserter(whole.errors_behind_findings));
    add_comparison(whole, part);
    if (part.toolchain != whole.toolchain) whole.toolchain = {};
    if (part.manifest != whole.manifest) whole.manifest.reset();
  }
  count_waivers(whole);
  return whole;
}

}  // namespace

Report merge_reports(const std::vector<std::string>& paths) {
  std::vector<Report> reports;
  reports.reserve(paths.size());
  for (const std::string& path : paths) reports.push_back(read_report(path));
  for (const Report& report : reports) {
    if (!report.matrix) continue;
    require_all_shards(paths, reports, *report.matrix);
    if (reports.size() == 1) return report;
    return merge_shards(reports, *report.matrix);
  }
  return one_after_another(reports);
}

}  // namespace plumbline::triage
