#include "triage/runner.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "gate/judge.h"
#include "limitations/predicates.h"
#include "readers/read_artifact.h"
#include "support/error.h"
#include "support/text.h"
#include "toolchain/nvvm.h"
#include "triage/fates.h"

namespace plumbline::triage {
namespace {

tileir::Version version_of(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '.');
  return {static_cast<uint8_t>(std::stoi(std::string(parts.at(0)))),
          static_cast<uint8_t>(std::stoi(std::string(parts.at(1))))};
}

/// Nothing if the job's tileiras reads the bytecode as it is.
std::optional<tileir::Version> older_version_for(const Job& job) {
  const std::string& tileiras = job.toolchain.fingerprint()[Component::kTileiras];
  if (tileiras.empty()) fail("bytecode needs a tileiras");
  const tileir::Version readable = version_of(tileiras);
  return version_of(job.test_case.artifacts.front().format_version) > readable
             ? std::optional(readable)
             : std::nullopt;
}

/// The components that had a part in it.
Toolchain at_work(const Job& job) {
  if (job.test_case.stage() == Stage::kBytecode) return job.toolchain;
  if (job.test_case.stage() == Stage::kPtx) return job.toolchain.only(Component::kPtxas);
  const Toolchain libnvvm = job.toolchain.only(Component::kLibnvvm);
  return job.test_case.goes_to_cubin ? libnvvm.with(Component::kPtxas, job.toolchain) : libnvvm;
}

bool ends_in_ptx(const Job& job) {
  return job.test_case.stage() == Stage::kLlvmIr && !job.test_case.goes_to_cubin;
}

std::string ptx_of_modules(const Job& job, const Toolchain& toolchain) {
  const std::string library = toolchain.files()[Component::kLibnvvm];
  if (library.empty()) fail("LLVM IR needs a libnvvm");
  std::vector<std::string> options = {nvvm_arch_option(job.arch)};
  if (job.mode == Mode::kFull && (job.test_case.is_unoptimised || !ends_in_ptx(job)))
    options.insert(options.end(), {"-g", "-opt=0"});
  if (ends_in_ptx(job)) return compile_with_nvvm(library, job.test_case.contents, options);
  if (job.mode == Mode::kLine) options.emplace_back("-generate-line-info");
  return compile_with_nvvm(library, job.test_case.contents, options, libdevice_of(library));
}

void describe_refusal(const Job& job, const Assembly& assembly, const Settings& settings,
                      Outcome& outcome) {
  Cell& cell = outcome.cell;
  const Completion& completion = assembly.completion;
  const bool is_bytecode = job.test_case.stage() == Stage::kBytecode;
  cell.reason = fmt::format("{} {}", is_bytecode ? "tileiras" : "ptxas", assembly.failure());
  if (is_bytecode && completion.exit_code == kInvalidBytecode) cell.state = CellState::kRefused;
  // Any other exit code is for an option or an architecture that it does not know.
  if (!completion.has_crashed && !(is_bytecode && completion.exit_code == kFailedToCompile)) return;

  cell.state = CellState::kRefused;
  const Artifact& input = job.test_case.artifacts.front();
  const bool has_units =
      job.mode == Mode::kFull && input.compile_units > 1 && !completion.has_crashed;
  cell.symptom = has_units ? "several-compile-units" : std::string(kRefusal);
  if (!completion.exit_code) return;
  if (const Limitation* known = settings.limitations.explanation(
          {{job.toolchain.fingerprint()}, job.arch, job.mode}, input, *completion.exit_code)) {
    cell.limitation = known->id;
    outcome.report.limitations.push_back(report_form_of(*known));
  }
}

/// Leaves only the last artifact, and the findings that are new with it.
void keep_last_artifact(Report& report) {
  const size_t last = report.artifacts.size() - 1;
  std::set<size_t> inherited;
  for (const ReportFinding& finding : report.findings) {
    if (finding.artifact != last && finding.severity == Severity::kError && !finding.limitation)
      inherited.insert(finding.cause);
  }
  std::erase_if(report.findings, [&](const ReportFinding& finding) {
    return finding.artifact != last || finding.first_stage != report.artifacts[last].stage ||
           (finding.manifest_entry && inherited.contains(finding.cause));
  });
  std::erase_if(report.not_checked, [&](const NotChecked& gap) { return gap.artifact != last; });
  for (ReportFinding& finding : report.findings) finding.artifact = 0;
  for (NotChecked& gap : report.not_checked) gap.artifact = 0;
  report.artifacts.erase(report.artifacts.begin(), report.artifacts.end() - 1);
}

CellState state_of(const Report& report, bool fails_on_warning) {
  const Severity failing = fails_on_warning ? Severity::kWarning : Severity::kError;
  CellState state = CellState::kPass;
  for (const ReportFinding& finding : report.findings) {
    if (finding.limitation) state = std::max(state, CellState::kKnown);
    if (!finding.limitation && finding.severity >= failing) state = CellState::kFail;
  }
  return state;
}

}  // namespace

bool Outcome::shows(std::string_view symptom) const {
  return cell.symptom == symptom ||
         std::ranges::any_of(report.findings, [&](const ReportFinding& finding) {
           return finding.shape.symptom == symptom;
         });
}

bool Outcome::could_show(std::string_view symptom) const {
  const Predicate& predicate = predicate_named(symptom);
  const bool is_about_refusal = symptom == kRefusal || predicate.holds_for_input != nullptr;
  if (shows(symptom) || (has_run() && is_about_refusal)) return true;
  const bool lacks_map =
      std::ranges::count(report.not_checked, kind_of(Gap::kNoOperationMap).id, &NotChecked::id) > 0;
  return has_run() && !shows(kTotalLoss) && !(lacks_map && predicate.needs_operation_map);
}

std::string cause_id_of(const ReportFinding& finding) {
  return finding.limitation.value_or(finding.shape.symptom);
}

void keep_causes(Report& report) {
  std::erase_if(report.findings, [](const ReportFinding& finding) {
    return finding.severity == Severity::kNote || finding.accepted;
  });
  // Findings about one row or one file share a symptom, or else the rule of the first.
  std::map<size_t, std::string> symptoms;
  for (const ReportFinding& finding : report.findings) {
    if (!finding.shape.symptom.empty()) symptoms.emplace(finding.cause, finding.shape.symptom);
  }
  for (ReportFinding& finding : report.findings) {
    if (finding.shape.symptom.empty())
      finding.shape.symptom = symptoms.emplace(finding.cause, finding.rule).first->second;
  }
}

Runner::Runner(CheckOptions options, std::optional<std::chrono::seconds> time_limit)
    : options_(std::move(options)), cache_(cache_options_of(options_)), time_limit_(time_limit) {
  options_.jobs = 1;  // The cells have the threads.
}

std::string Runner::bytecode_for(const Job& job) {
  const std::string& bytes = job.test_case.contents.front();
  const std::optional<tileir::Version> older = older_version_for(job);
  if (!older) return bytes;
  return within(
      fmt::format("it reads bytecode up to {}, and the input cannot be rewritten", older->text()),
      [&] { return in_older_version(bytes, *older, job.arch); });
}

Assembly Runner::assemble(const Job& job, Cell& cell) const {
  const AssemblyRequest request{.arch = job.arch,
                                .mode = job.mode,
                                .keeps_ptx = true,
                                .is_relocatable = job.test_case.is_relocatable,
                                .time_limit = time_limit_};
  const Toolchain toolchain = at_work(job);
  if (!toolchain.is_installed()) fail("{} is not installed", toolchain.name());
  const std::vector<std::string>& contents = job.test_case.contents;
  if (job.test_case.stage() == Stage::kLlvmIr) {
    const std::string ptx = ptx_of_modules(job, toolchain);
    Assembly assembly = ends_in_ptx(job) ? Assembly()
                                         : cache_.assemble_ptx(toolchain.only(Component::kPtxas),
                                                               {&ptx, 1}, request);
    assembly.ptx = ptx;
    return assembly;
  }
  if (job.test_case.stage() == Stage::kPtx)
    return cache_.assemble_ptx(toolchain, contents, request);
  const std::string bytes = bytecode_for(job);
  if (const std::optional<tileir::Version> older = older_version_for(job))
    cell.rewritten_to = older->text();
  return cache_.assemble_bytecode(toolchain, bytes, request);
}

void Runner::judge(const Job& job, std::string_view made, const Artifact* ptx,
                   const Settings& settings, Outcome& outcome) const {
  Artifact output = read_artifact("the assembler's output", made, {options_.cross_check});
  if (output.stage <= job.test_case.stage())
    fail("the assembler's output is {}", noun_of(output.stage));
  output.path = job.test_case.name;
  std::vector<const Artifact*> artifacts = job.test_case.artifact_list();
  artifacts.push_back(&output);
  const Stages stages(artifacts, options_.kernels);

  const Toolchain toolchain = at_work(job);
  Report report;
  Judge judging(options_, settings, &toolchain, report);
  if (job.test_case.makers) judging.set_makers(*job.test_case.makers);
  for (const Artifact* artifact : artifacts) {
    judging.judge_artifacts({&artifact, 1}, stages,
                            artifact == &output ? std::optional(job.mode) : std::nullopt,
                            artifact == &output ? std::optional(Assembled{ptx}) : std::nullopt);
  }
  keep_last_artifact(report);
  keep_causes(report);
  if (job.test_case.has_own_lines && output.stage == Stage::kCubin)
    outcome.cell.operations = fates_of(stages, output);
  outcome.cell.state = state_of(report, options_.fail_on_warning);
  outcome.report = std::move(report);
  if (outcome.shows(kTotalLoss)) outcome.cell.operations.clear();
}

Outcome Runner::run(const Job& job, const Settings& settings) const {
  Outcome outcome;
  try {
    const Assembly assembly = assemble(job, outcome.cell);
    const std::optional<std::string>& made = ends_in_ptx(job) ? assembly.ptx : assembly.cubin;
    if (made) {
      std::optional<Artifact> ptx;
      if (assembly.cubin && assembly.ptx)
        ptx = read_artifact("the assembler's PTX", *assembly.ptx, {});
      judge(job, *made, ptx ? &*ptx : nullptr, settings, outcome);
    } else {
      describe_refusal(job, assembly, settings, outcome);
    }
  } catch (const Error& error) {
    outcome.cell.reason = error.what();
  }
  return outcome;
}

std::string Runner::ptx_for(const Job& job) const {
  if (job.test_case.stage() == Stage::kPtx) return job.test_case.contents.front();
  Cell unused;
  return assemble(job, unused).ptx.value_or("");
}

Outcome Runner::run_to_ptx(const Job& job, const Settings& settings) const {
  Outcome outcome;
  try {
    const Assembly assembly = assemble(job, outcome.cell);
    if (assembly.ptx) {
      judge(job, *assembly.ptx, nullptr, settings, outcome);
    } else if (assembly.completion.exit_code == kFailedToCompile) {
      outcome.cell.state = CellState::kRefused;
    }
  } catch (const Error& error) {
    outcome.cell.reason = error.what();
  }
  return outcome;
}

}  // namespace plumbline::triage
