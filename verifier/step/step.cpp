#include "step/step.h"

#include <algorithm>

#include "gate/build_judge.h"
#include "gate/conclusion.h"
#include "gate/gate.h"
#include "readers/ptx/ptx_code.h"
#include "step/arguments.h"
#include "step/session.h"
#include "step/unrun_core.h"
#include "support/stop_signals.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

using Outcome = interpreter::Machine::Outcome;

interpreter::Launch launch_of(const StepOptions& options) {
  interpreter::Launch launch{read_extents("--grid", options.grid),
                             read_extents("--block", options.block)};
  launch.step_limit = options.step_limit.value_or(launch.step_limit);
  if (options.thread / interpreter::count_of(launch.block) >= interpreter::count_of(launch.grid))
    fail("--thread {}: the launch has no such thread; they count from 0", options.thread);
  return launch;
}

std::string message_of(const Outcome& outcome, Debuggee& debuggee) {
  if (outcome.thread == nullptr)
    return fmt::format("{}: {}", debuggee.ptx().name(), outcome.message);
  const auto text_of = [](const interpreter::Extents& index) {
    return fmt::format("({}, {}, {})", index[0], index[1], index[2]);
  };
  const std::vector<SourceFrame> frames = debuggee.backtrace(*outcome.thread, Stage::kPtx);
  return fmt::format("{}:{}: {}; in {}; thread {} of block {}",
                     debuggee.owner_of(frames.front()).name(), frames.front().place,
                     outcome.message, chain_text(frames), text_of(outcome.thread->index()),
                     text_of(outcome.thread->block().index));
}

void judge_run(const StepOptions& options, Inputs& inputs, const Comparison::Result& compared,
               Report& report) {
  CheckOptions check = options.check;
  check.kernels.clear();
  for (const auto& [function, discrepancies] : compared.discrepancies)
    add_once(check.kernels, function->symbol);
  inputs.settings.discrepancies = &compared.discrepancies;
  std::optional<Toolchain> toolchain;
  if (!check.toolchain.empty()) report.toolchain = toolchain.emplace(check.toolchain).fingerprint();
  if (!check.manifest.empty()) report.manifest = check.manifest;
  BuildJudge builds(check, inputs.settings, toolchain ? &*toolchain : nullptr, report);
  builds.add(inputs);
  Ledger& ledger = builds.judge().ledger();
  ledger.note(compared.omissions, std::nullopt);
  ledger.note(Gap::kOneRun,
              fmt::format("other inputs, and the machine code; this run has compared {} at {}",
                          counted(compared.values, "value"), counted(compared.stops, "stop")),
              "only the PTX runs, and the register map is trusted");
  builds.close();
  if (!toolchain) report_common_tools(report);
  if (compared.values == 0)
    report.errors_behind_findings.push_back(options.expect + ": the run has compared no value");
  conclude(report, read_baseline(check), check);
}

class Run {
 public:
  Run(const StepOptions& options, Inputs& inputs, const Stages& stages, const std::string& kernel,
      Listing& listing)
      : options_(options), inputs_(inputs), debuggee_(stages, kernel), listing_(listing) {
    if (debuggee_.cubin() != nullptr && debuggee_.cubin()->member.empty())
      cubin_.emplace(*debuggee_.cubin());
    if (!options.core.empty() && !cubin_) fail("--core needs the cubin, as a file of its own");
    if (options.expect.empty()) return;
    const std::string text = read_text_file(options.expect);
    comparison_.emplace(within(options.expect, [&] { return read_trace(text); }), debuggee_);
  }

  void run(StepResult& result) {
    interpreter::Launch launch = launch_of(options_);
    interpreter::Program program(
        debuggee_.modules(), cubin_ ? cubin_->layout() : interpreter::Layout(), options_.shared);
    const Arguments arguments = within("--args", [&] {
      return Arguments(options_.arguments, debuggee_.kernel(), program.memory());
    });
    launch.parameters = arguments.parameters();
    const PtxCode& code = *code_as<PtxCode>(debuggee_.kernel());
    interpreter::Machine machine = within(debuggee_.ptx().name(), [&] {
      return interpreter::Machine(program, {&code.module(), &code.function()}, launch);
    });
    Session session(options_, debuggee_, cubin_ ? &*cubin_ : nullptr,
                    comparison_ ? &*comparison_ : nullptr, listing_);
    // A cubin that does not fit is no fault of the run.
    session.stops_in(program.routine_of({&code.module(), &code.function()}));
    const Outcome outcome = machine.run(&session, options_.thread);
    listing_.add_printed(machine.context().printed);
    if (outcome.kind == Outcome::Kind::kTrapped || outcome.kind == Outcome::Kind::kFailed) {
      result.report.errors.push_back(message_of(outcome, debuggee_));
      if (outcome.thread != nullptr) session.halt(*outcome.thread, std::nullopt, true);
      result.has_trapped = outcome.kind == Outcome::Kind::kTrapped;
      return;
    }
    session.require_halted();
    if (!options_.record.empty()) write_record(session.recorded());
    if (options_.writes_arrays) arguments.write_arrays();
    if (comparison_)
      judge_run(options_, inputs_, comparison_->finish(session.hits()), result.report);
  }

 private:
  void write_record(const std::vector<TracedStop>& stops) const {
    if (std::ranges::all_of(stops, [](const TracedStop& stop) { return stop.values.empty(); }))
      fail("{}: the run has no value to record", options_.record);
    const std::string seal = seal_of(read_trace(write_trace({stops})), debuggee_.outline_of_run());
    replace_file(options_.record, write_trace({.stops = stops, .seal = seal}));
  }

  const StepOptions& options_;
  Inputs& inputs_;
  Debuggee debuggee_;
  Listing& listing_;
  std::optional<CubinFile> cubin_;
  std::optional<Comparison> comparison_;
};

}  // namespace

StepResult run_step(const StepOptions& options) {
  StepResult result;
  SourceFinder sources(options.check.source_root);
  Listing listing(sources);
  try {
    if (options.check.kernels.size() > 1) fail("--kernel: step runs one kernel");
    const std::string kernel = options.check.kernels.empty() ? "" : options.check.kernels.front();
    // The kernel's callees are wanted too.
    CheckOptions whole = options.check;
    whole.kernels.clear();
    Inputs inputs = read_inputs(whole);
    const std::vector<const Artifact*> artifacts = inputs.artifact_list();
    const Stages stages(artifacts, {});
    if (wants_unrun_core(options, stages)) {
      write_unrun_core(options, stages, kernel, listing);
    } else {
      Run(options, inputs, stages, kernel, listing).run(result);
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    result.report.errors.emplace_back(error.what());
  }
  if (!result.report.errors.empty()) decide(result.report, {});
  result.listing = listing.text();
  return result;
}

}  // namespace plumbline::step
