#include "triage/triage.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <utility>

#include "gate/conclusion.h"
#include "gate/judge.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"
#include "toolchain/releases.h"
#include "triage/blame.h"
#include "triage/causes.h"
#include "triage/probes.h"
#include "triage/upgrade.h"

namespace plumbline::triage {
namespace {

void read_shard(const std::string& text, Matrix& matrix) {
  if (text.empty()) return;
  const std::vector<std::string_view> parts = split(text, '/');
  const auto read = [](std::string_view digits, size_t& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end() && number > 0 && number <= UINT32_MAX;
  };
  if (parts.size() != 2 || !read(parts[0], matrix.shard) || !read(parts[1], matrix.shards) ||
      matrix.shard > matrix.shards) {
    fail("--shard: \"{}\" is not I/N, with I from 1 to N", text);
  }
}

bool has_selected_function(const TestCase& test_case, const std::vector<std::string>& names) {
  const Stages stages(test_case.artifact_list(), names);
  return std::ranges::any_of(test_case.artifacts, [&](const Artifact& one) {
    return !stages.selected_functions(one).empty();
  });
}

std::vector<Mode> modes_for(const TestCase& test_case, std::optional<Mode> asked) {
  if (asked) return {*asked};
  if (test_case.stage() != Stage::kBytecode)
    return {std::max(test_case.artifacts.front().mode, Mode::kLine)};
  return {Mode::kLine, Mode::kFull};
}

std::string usual_arch_of(const TestCase& test_case) {
  if (test_case.stage() == Stage::kPtx) return test_case.artifacts.front().arch;
  return test_case.arch.empty() ? std::string(kDefaultArch) : test_case.arch;
}

/// The good one of the same tileiras, else the last before, else the first after.
const Outcome* nearest_good(std::span<const Outcome> row, size_t bad, const Matrix& matrix,
                            const Cause& cause) {
  const auto tileiras = [&](size_t index) {
    return matrix.toolchains[index].fingerprint[Component::kTileiras];
  };
  std::vector<size_t> good;
  for (size_t index = 0; index < row.size(); ++index) {
    if (is_free_of(row[index], cause)) good.push_back(index);
  }
  if (good.empty()) return nullptr;
  return &row[std::ranges::min(good, {}, [&](size_t index) {
    return std::tuple(tileiras(index) != tileiras(bad), index > bad,
                      std::max(index, bad) - std::min(index, bad));
  })];
}

}  // namespace

Runner TriageOptions::runner(bool caches) const {
  CheckOptions options = check;
  if (!caches) options.cache_limit = 0;
  return {std::move(options),
          time_limit != 0 ? std::optional(std::chrono::seconds(time_limit)) : std::nullopt};
}

void run_with_progress(const TriageOptions& options, size_t count,
                       const std::function<void(size_t)>& work) {
  std::mutex telling;
  size_t done = 0;
  for_each_index(count, options.jobs, [&](size_t index) {
    work(index);
    const std::scoped_lock lock(telling);
    if (options.progress) options.progress(++done, count);
  });
}

std::vector<Toolchain> ready_toolchains(const TriageOptions& options, bool only_ptxas) {
  if (options.toolchains.empty()) fail("give a --toolchain, or --toolchain all");
  std::vector<Toolchain> toolchains;
  for (const std::string& name : with_all_releases(options.toolchains)) {
    Toolchain toolchain(name);
    if (only_ptxas && toolchain.fingerprint()[Component::kPtxas].empty())
      fail("toolchain {}: it has no ptxas", name);
    if (only_ptxas) toolchain = toolchain.only(Component::kPtxas);
    const auto is_same = [&](const Toolchain& other) {
      return other.identity() == toolchain.identity() || other.name() == toolchain.name();
    };
    if (std::ranges::none_of(toolchains, is_same)) toolchains.push_back(std::move(toolchain));
  }
  std::ranges::stable_sort(toolchains, is_older, &Toolchain::fingerprint);
  for (const Toolchain& toolchain : toolchains) {
    if (options.check.install) toolchain.install();
    toolchain.require_installed();
  }
  return toolchains;
}

Triage::Triage(const TriageOptions& options)
    : options_(options),
      settings_(read_settings(options.check)),
      baseline_(read_baseline(options.check)) {
  if (options.check.fail_on_unchecked) fail("--fail-on unchecked is for check and report");
  settings_.classifies = true;
  for (const std::string& arch : options.check.archs) require_arch_name(arch);
  read_shard(options.shard, matrix_);
  read_test_cases();
  const auto is_ptx = [](const TestCase* test_case) { return test_case->stage() == Stage::kPtx; };
  toolchains_ = ready_toolchains(options, std::ranges::all_of(test_cases_, is_ptx));
  plan();
  if (options.from.empty()) return;
  const auto column_of = [&](const std::string& name) -> size_t {
    TriageOptions alone = options;
    alone.toolchains = {name};
    const std::vector<Toolchain> named =
        ready_toolchains(alone, std::ranges::all_of(test_cases_, is_ptx));
    if (named.size() != 1) fail("--from and --to take one toolchain each, not {}", name);
    return std::ranges::find_if(toolchains_,
                                [&](const Toolchain& one) {
                                  return one.identity() == named.front().identity() ||
                                         one.name() == named.front().name();
                                }) -
           toolchains_.begin();
  };
  matrix_.upgrade = Upgrade{column_of(options.from), column_of(options.to)};
}

void Triage::read_test_cases() {
  const CheckOptions& check = options_.check;
  if (settings_.manifest && (check.files.empty() || options_.probes))
    fail("{}: probes have locations of their own, and take no manifest", check.manifest);
  const std::vector<std::string>& files = check.files;
  const auto is_ptxas = [](const std::string& name) {
    return name.starts_with("ptxas=") && name.find(',') == std::string::npos;
  };
  collection_ = collect_test_cases(check, std::ranges::any_of(options_.toolchains, is_ptxas));
  for (TestCase& test_case : std::exchange(collection_.test_cases, {})) {
    if (options_.probes) {
      std::ranges::move(probes_of(test_case), std::back_inserter(owned_));
    } else {
      owned_.push_back(std::move(test_case));
    }
  }
  for (const TestCase& test_case : owned_) test_cases_.push_back(&test_case);
  if (files.empty()) {
    for (const TestCase& probe : built_in_probes()) test_cases_.push_back(&probe);
  }
  for (const std::string& name : check.kernels) {
    if (std::ranges::none_of(test_cases_, [&](const TestCase* one) {
          return has_selected_function(*one, {name});
        })) {
      fail("{}: there is no kernel \"{}\"",
           files.empty() ? "the probes" : abbreviate(join(files, ", "), 200), name);
    }
  }
  std::erase_if(test_cases_,
                [&](const TestCase* one) { return !has_selected_function(*one, check.kernels); });
  if (test_cases_.empty())
    fail("{}: there is no function to check", abbreviate(join(files, ", "), 200));
}

void Triage::plan() {
  const CheckOptions& check = options_.check;
  matrix_.fails_on_warning = check.fail_on_warning;
  // Shards may run in different checkouts, so no path but an input's own name counts.
  std::string how = fmt::format("{} {} {} {}", join(check.kernels, ","), check.no_limitations,
                                check.cross_check, check.fail_on_warning);
  for (const std::string& path : check.limitation_files) how += read_text_file(path);
  for (const auto& [rule, severity] : check.severities)
    how += fmt::format(" {}={}", rule, severity);
  if (check.fail_on_new) how += " new";
  for (const std::string& pattern : check.excluded_sources) how += " without " + pattern;
  for (const std::string& id : check.forbidden_limitations) how += " forbidding " + id;
  if (!check.manifest.empty()) how += read_text_file(check.manifest);
  for (const Toolchain& toolchain : toolchains_) {
    matrix_.toolchains.push_back({toolchain.name(), toolchain.fingerprint()});
    how += toolchain.name() + describe(toolchain.fingerprint());
  }
  std::vector<std::string_view> contents;
  for (const TestCase* test_case : test_cases_) {
    std::vector<std::string> archs;
    for (const std::string& arch : check.archs) add_once(archs, arch);
    if (archs.empty()) archs.push_back(usual_arch_of(*test_case));
    for (const std::string& arch : archs) {
      within(test_case->name, [&] { require_arch_name(arch); });
      for (const Mode mode : modes_for(*test_case, settings_.mode)) {
        matrix_.rows.push_back({test_case->name, arch, mode, test_case->is_probe});
        row_test_cases_.push_back(test_case);
        how += fmt::format("\n{} {} {}", test_case->name, arch, to_string(mode));
      }
    }
    contents.insert(contents.end(), test_case->contents.begin(), test_case->contents.end());
  }
  contents.emplace_back(how);
  matrix_.id = digest_of(contents);
}

Job Triage::job_of(const Cell& cell) const {
  const MatrixRow& row = matrix_.rows[cell.row];
  return {*row_test_cases_[cell.row], toolchains_[cell.toolchain], row.arch, row.mode};
}

Report Triage::check_inputs() const {
  Report report;
  if (settings_.manifest) report.manifest = settings_.manifest->path;
  Judge judge(options_.check, settings_, nullptr, report);
  report.errors = collection_.errors;
  judge.sources().set_generated(collection_.generated_sources);
  judge.ledger().note(collection_.passed_over, std::nullopt);
  for (const TestCase* test_case : test_cases_) {
    const std::vector<const Artifact*> artifacts = test_case->artifact_list();
    judge.set_makers(test_case->makers.value_or(settings_.stated));
    judge.judge_artifacts(artifacts, Stages(artifacts, options_.check.kernels), settings_.mode);
  }
  keep_causes(report);
  const std::optional<std::string> gap = judge.ledger().close();
  if (gap)
    (report.findings.empty() ? report.errors : report.errors_behind_findings).push_back(*gap);
  // Probes have no source.
  if (test_cases_.front()->is_probe) report.not_checked.clear();
  return report;
}

Report Triage::run() const {
  std::vector<Outcome> outcomes;
  for (size_t row = matrix_.shard - 1; row < matrix_.rows.size(); row += matrix_.shards) {
    for (size_t toolchain = 0; toolchain < toolchains_.size(); ++toolchain)
      outcomes.push_back({{row, toolchain}});
  }
  const Runner runner = options_.runner();
  run_with_progress(options_, outcomes.size(), [&](size_t index) {
    const Cell place = outcomes[index].cell;
    outcomes[index] = runner.run(job_of(place), settings_);
    outcomes[index].cell.row = place.row;
    outcomes[index].cell.toolchain = place.toolchain;
  });
  Report report = compose(check_inputs(), matrix_, outcomes);
  blame_causes(report, outcomes, runner);
  conclude(report, baseline_, options_.check);
  if (matrix_.upgrade) judge_upgrade(report);
  return report;
}

void Triage::blame_causes(Report& report, std::span<const Outcome> outcomes,
                          const Runner& runner) const {
  const Settings without_table{.manifest = settings_.manifest, .classifies = true};
  for_each_index(report.causes.size(), options_.jobs, [&](size_t index) {
    Cause& cause = report.causes[index];
    if (!cause.example_cell) return;
    const size_t example = *cause.example_cell;
    const Cell& cell = outcomes[example].cell;
    const Outcome* good =
        nearest_good(outcomes.subspan(example - cell.toolchain, toolchains_.size()), cell.toolchain,
                     matrix_, cause);
    // Only the example's own rules, which are the same in a shard.
    Cause seen{.id = cause.id, .symptom = cause.symptom, .rules = {cause.rules.front()}};
    std::vector<const ReportFinding*> findings;
    for (const ReportFinding& finding : outcomes[example].report.findings) {
      if (cause_id_of(finding) != cause.id) continue;
      add_once(seen.rules, finding.rule);
      findings.push_back(&finding);
    }
    cause.blame = assign_blame(runner, without_table, job_of(cell),
                               good != nullptr ? &toolchains_[good->cell.toolchain] : nullptr, seen,
                               findings);
  });
}

}  // namespace plumbline::triage
