#include <algorithm>
#include <array>
#include <exception>
#include <functional>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/config.h"
#include "cli/console.h"
#include "cli/earlier_reports.h"
#include "cli/examples.h"
#include "cli/heap.h"
#include "cli/overwrite.h"
#include "report/render.h"
#include "support/arguments.h"
#include "support/error.h"
#include "support/output.h"
#include "support/stop_signals.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

constexpr const char* kToolchainHelp =
    "A release (13.4.92), a mix (13.4.92,libnvvm=13.3.33) or the path of a tileiras";

constexpr const char* kFilesHelp =
    "Tile IR bytecode, LLVM IR, PTX, cubins, fatbins, objects, libraries or programs";
constexpr const char* kArchHelp = "Select the code for this architecture (sm_120)";

/// Notes the earlier reports where this run's are to go, but for those that it may be meant to
/// read.
void note_outputs(const CommandLine& line) {
  std::vector<std::string> outputs;
  std::vector<std::string> inputs;
  for (const auto& [option, value] : line.arguments) {
    if (option == "--report") {
      outputs.push_back(value.substr(value.find('=') + 1));
    } else if (option == "--output") {
      outputs.push_back(value);
    } else if (option.empty() || option == "--baseline" || option == "--expect") {
      inputs.push_back(value);
    }
  }
  note_earlier_reports(outputs);
  spare_earlier_reports(inputs);
  const auto output = std::ranges::find(line.arguments, "--output", &Argument::option);
  const bool is_format_given =
      std::ranges::count(line.arguments, "--format", &Argument::option) > 0;
  if (line.command->get_name() != "report" || output == line.arguments.end() ||
      !looks_like_report_to_merge(output->value, is_format_given))
    return;
  spare_earlier_reports({&output->value, 1});
  fail("{}: the output would replace a saved report with text, or a shard with anything",
       output->value);
}

class Arguments {
 public:
  Arguments() {
    app_.set_version_flag("--version", "plumbline " PLUMBLINE_VERSION);
    app_.require_subcommand(1);
    add_check();
  }

  int run(int count, char** values) {
    // Declaring the other commands would take a third of a small check.
    if (!is_plain_check({values, values + count})) add_other_commands();
    app_.footer(examples_of(""));
    for (CLI::App* command : app_.get_subcommands({}))
      command->footer(examples_of(command->get_name()));
    const CommandLine line = split_command_line(app_, {values, values + count});
    note_outputs(line);
    std::ranges::for_each(line.arguments, require_value);
    try {
      app_.parse(count, values);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      fail("{} (see --help)", error.what());
    }
    return action_();
  }

 private:
  /// Whether the command is `check`, and has no option but its own.
  bool is_plain_check(std::span<char*> words) const {
    const CLI::App& check = *app_.get_subcommand("check");
    return words.size() > 1 && check.check_name(words[1]) &&
           std::ranges::all_of(words, [&](std::string_view word) {
             return !word.starts_with('-') || option_in(word, check) != nullptr;
           });
  }

  void add_other_commands() {
    add_step();
    add_dump();
    add_snapshot();
    add_where();
    add_diff();
    add_triage();
    add_report();
    add_toolchain();
    add_explain();
  }

  CLI::App& add_command(CLI::App& parent, const char* name, const char* help,
                        std::function<int()> action) {
    return *parent.add_subcommand(name, help)->callback([this, action = std::move(action)] {
      action_ = action;
    });
  }

  /// Given once for each value, so that it does not swallow the files.
  static CLI::Option* add_repeated(CLI::App& command, const char* name,
                                   std::vector<std::string>& values, const char* help) {
    return command.add_option(name, values, help)->allow_extra_args(false);
  }

  void add_output(CLI::App& command, const std::vector<std::string>& formats) {
    command.add_option("--format", output_.format, "How to write the result")
        ->check(CLI::IsMember(formats));
    command.add_option("-o,--output", output_.path, "Write to this file, not to standard output");
  }

  void add_reports(CLI::App& command) {
    command.add_option("--baseline", check_.baseline,
                       "A baseline or an earlier JSON report, to tell new findings from old");
    add_repeated(command, "--fail-on", fail_on_,
                 "The least severity that fails (error); unchecked for each gap that you could "
                 "close; new for only what the baseline lacks")
        ->check(CLI::IsMember({"error", "warning", "unchecked", "new"}));
    add_output(command, {kFormats.begin(), kFormats.end()});
    add_repeated(command, "--report", output_.extras, "FORMAT=FILE: write this report too");
  }

  void read_fail_on() {
    check_.fail_on_warning = contains(fail_on_, "warning");
    check_.fail_on_new = contains(fail_on_, "new");
    check_.fail_on_unchecked = contains(fail_on_, "unchecked");
  }

  /// The command line comes first.
  void apply_config(CLI::App& command, const std::string& path) {
    const Config config = read_config(path, command.get_name() == "triage" ? "triage" : "check");
    check_.severities = config.severities;
    for (const auto& [name, values] : config.options) {
      CLI::Option& option = *command.get_option("--" + name);
      // `step` runs one kernel, whichever are checked.
      if (option.count() > 0 || (name == "kernel" && command.get_name() == "step")) continue;
      try {
        option.add_result(values)->run_callback();
      } catch (const CLI::ParseError& error) {
        fail("{}: {}", path, error.what());
      }
    }
  }

  /// Completes the options of `check`, `step` or `triage`, and runs it.
  int run_judging(const char* name, const std::function<int(std::optional<std::string>)>& work) {
    CLI::App& command = *app_.get_subcommand(name);
    std::optional<std::string> config;
    if (!has_no_config_ && !triage_.audits) config = config_.empty() ? find_config() : config_;
    for (const Output& one : output_.all())
      require_distinct(one.path, std::array{config.value_or("")});
    try {
      if (config) apply_config(command, *config);
    } catch (const Error& error) {
      spare_earlier_reports(inputs_of(check_));
      require_places(output_, check_);
      return emit_report({.errors = {error.what()}}, output_);
    }
    spare_earlier_reports(inputs_of(check_));
    if (check_.install && command.count("--toolchain") == 0 && triage_.options.from.empty())
      fail("--install requires --toolchain (see --help)");
    read_fail_on();
    check_.remark = [](std::string_view text) { complain("note", text); };
    return work(config);
  }

  void add_check() {
    CLI::App& command = add_command(
        app_, "check", "Check debug information, each stage against the one before", [this] {
          return run_judging(
              "check", [this](const auto& config) { return run_check(check_, config, output_); });
        });
    command.add_option("files", check_.files, kFilesHelp + std::string("; or folders of these"))
        ->required();
    command.add_option("--toolchain", check_.toolchain,
                       kToolchainHelp + std::string("; or components alone (ptxas=12.9.86)"));
    add_judging(command);
    command.add_option("--keep", check_.keep,
                       "Save the PTX and the cubins that are assembled here");
    command.add_flag_callback(
        "--no-locations", [this] { check_.with_locations = false; },
        "Leave the sources and sound locations out of JSON and HTML");
    command
        .add_option("-j,--jobs", check_.jobs,
                    "How many threads or assemblers run (one for each core)")
        ->check(CLI::Range(1, 1024));
  }

  void add_step() {
    CLI::App& command = add_command(
        app_, "step",
        "Run a kernel's PTX with no GPU, and show or check what a debugger would print. It tests "
        "the given inputs and trusts ptxas's register map, since no machine code runs",
        [this] {
          return run_judging("step", [this](const auto& config) {
            step_.check = check_;
            return run_step(step_, config, output_);
          });
        });
    command
        .add_option("files", check_.files,
                    "PTX in full mode; and its cubin and LLVM IR, if you have them")
        ->required();
    command.add_option("--args", step_.arguments,
                       "The arguments, such as 'out.npy, i32=5, f32=1.5'");
    command.add_option("--grid", step_.grid, "How many blocks run: X[,Y[,Z]] (1)");
    command.add_option("--block", step_.block, "How many threads each has: X[,Y[,Z]] (1)");
    command.add_option("--thread", step_.thread, "The one to follow, counted through the grid (0)")
        ->check(CLI::NonNegativeNumber);
    command.add_option("--shared", step_.shared, "Bytes of dynamic shared memory (49152)")
        ->check(CLI::Range(0, 1 << 20));
    command.add_option("--expect", step_.expect, "Hold the values to this trace");
    command.add_option("--record", step_.record, "Write the values to this trace");
    command.add_option("--break", step_.breakpoint, "SOURCE:LINE[:HIT]: show each frame there");
    command.add_option("--core", step_.core,
                       "Write a core file for cuda-gdb, at --break or at a trap");
    command.add_flag("--write-arrays", step_.writes_arrays,
                     "Write each array that changed back to its file");
    command
        .add_option_function<uint64_t>(
            "--max-steps", [this](uint64_t steps) { step_.step_limit = steps; },
            "How many instructions may run (500000000)")
        ->check(CLI::PositiveNumber);
    command.add_option("--toolchain", check_.toolchain, "What made the files, as for check");
    add_judging(command);
  }

  void add_judging(CLI::App& command) {
    command.add_option("--manifest", check_.manifest, "What the compiler promises");
    command.add_option("--source-root", check_.source_root,
                       "Where the sources are; else beside the manifest");
    add_repeated(command, "--kernel", check_.kernels, "Check only this symbol or source name");
    command.add_option("--mode", check_.mode, "The mode that the build was asked for")
        ->check(CLI::IsMember({"none", "line", "full"}));
    add_repeated(command, "--arch", check_.archs,
                 "Assemble for this architecture (sm_120), or select its cubins");
    command.add_flag("--install", check_.install, "Install the toolchain if it is missing");
    add_repeated(command, "--limitations", check_.limitation_files, "Apply this table too");
    command.add_flag("--no-limitations", check_.no_limitations,
                     "Apply no table of known limitations");
    add_repeated(command, "--forbid-limitation", check_.forbidden_limitations,
                 "Let the limitation with this id waive nothing");
    add_repeated(command, "--made-by", check_.made_by,
                 "NAME=VERSION of a tool that the files do not name (triton=3.9.0)");
    add_repeated(command, "--exclude", check_.excluded_sources,
                 "Leave out the findings in sources that match this pattern");
    command.add_flag("--cross-check", check_.cross_check, "Read DIEs again with libdwarf");
    command.add_flag("--no-config", has_no_config_, "Read no plumbline.toml")
        ->excludes(command.add_option("--config", config_,
                                      "Read this file, not the nearest plumbline.toml"));
    add_cache(command);
    add_reports(command);
  }

  void add_cache(CLI::App& command) {
    CLI::Option* folder = command.add_option("--cache", check_.cache_folder,
                                             "Keep the assemblers' output in this folder");
    CLI::Option* limit = command.add_option_function<uint32_t>(
        "--cache-limit", [this](uint32_t mebibytes) { check_.cache_limit = mebibytes; },
        "How many MiB of it are kept (1024)");
    command
        .add_flag_callback(
            "--no-cache", [this] { check_.cache_limit = 0; },
            "Assemble everything anew, and keep nothing")
        ->excludes(folder, limit);
  }

  void add_triage() {
    CLI::App& command = add_command(
        app_, "triage", "Find the version and the component that cause a fault", [this] {
          return run_judging("triage", [this](const auto& config) {
            triage::TriageOptions& options = triage_.options;
            options.check = check_;
            if (!options.from.empty()) {
              options.toolchains = {options.from, options.to};
              options.check.baseline.clear();
              options.check.fail_on_new = false;
            }
            return run_triage(triage_, config, output_);
          });
        });
    triage::TriageOptions& options = triage_.options;
    CLI::Option* files = command.add_option(
        "files", check_.files,
        "Bytecode, LLVM IR, PTX, files that hold PTX, or folders; else the built-in probes");
    add_repeated(command, "--toolchain", options.toolchains,
                 "As for check, or all for every known release");
    add_judging(command);
    CLI::Option* probe = command.add_flag("--probe", options.probes,
                                          "Give the files' code the probes' debug information");
    command
        .add_option("-j,--jobs", options.jobs,
                    "How many assemblers run at once (one for each core)")
        ->check(CLI::Range(1, 1024));
    command.add_option("--time-limit", options.time_limit, "Seconds for each cell (300)")
        ->check(CLI::Range(1, 1000000));
    CLI::Option* shard =
        command.add_option("--shard", options.shard, "I/N: run only the I-th of N parts, from 1");
    CLI::Option* reduce =
        command.add_option("--reduce", triage_.reduce_folder,
                           "Shrink the input, and write a bug report into this folder");
    command
        .add_option("--cause", triage_.cause, "The number or id of the cause to reduce (the first)")
        ->needs(reduce);
    CLI::Option* draft =
        command.add_option("--draft-limitation", triage_.draft_path,
                           "Write a table with an entry for each new cause to this file");
    CLI::Option* from = command.add_option("--from", options.from, "The toolchain in use");
    CLI::Option* to =
        command.add_option("--to", options.to, "The one to change to; only what gets worse fails");
    from->needs(to)->excludes(shard, "--toolchain", "--baseline", "--fail-on");
    to->needs(from);
    command.add_flag("--audit", triage_.audits, "Replay each limitation's reproducer instead")
        ->excludes(files, from, probe, shard, reduce, draft, "--manifest", "--kernel", "--arch",
                   "--mode", "--baseline", "--report", "--config");
    command
        .add_option("--extend", triage_.extend_path,
                    "Add the versions on which a limitation's fault shows to this table")
        ->needs("--audit");
  }

  void add_report() {
    CLI::App& command = add_command(
        app_, "report", "Merge saved reports, such as a triage's shards, and render them again",
        [this] {
          read_fail_on();
          return run_report(check_, !fail_on_.empty(), output_);
        });
    command.add_option("files", check_.files, "Reports in JSON")->required();
    add_reports(command);
  }

  void add_dump() {
    CLI::App& command = add_command(app_, "dump", "Print a file's locations", [this] {
      return run_dump(subject_, check_, shows_variables_, output_);
    });
    command.add_option("file", subject_, "Any file that check takes")->required();
    add_repeated(command, "--arch", check_.archs, kArchHelp);
    add_repeated(command, "--kernel", check_.kernels, "Print only this symbol or source name");
    command.add_flag("--cross-check", check_.cross_check, "Read DIEs again with libdwarf");
    command.add_flag("--variables", shows_variables_, "Print the scopes, variables and types");
    add_output(command, {"text", "json", "tileir"});
  }

  void add_snapshot() {
    CLI::App& command = add_command(app_, "snapshot", "Write a manifest that the files pass",
                                    [this] { return run_snapshot(snapshot_); });
    command.add_option("files", snapshot_.files, kFilesHelp)->required();
    command.add_option("-o,--output", snapshot_.output, "The manifest to write, or to update")
        ->required();
    command.add_option("--source-root", snapshot_.source_root,
                       "What its sources are relative to; else itself");
    add_repeated(command, "--kernel", snapshot_.kernels, "Record only this symbol or source name");
    command.add_flag("--accept-loss", snapshot_.accepts_loss,
                     "Update a manifest even if it loses promises");
  }

  void add_where() {
    CLI::App& command =
        add_command(app_, "where", "Show the source lines of an address, or the code of a line",
                    [this] { return run_where(where_); });
    command.add_option("file", where_.file, "A cubin, or a file that holds some")->required();
    command.add_option("--arch", where_.arch, kArchHelp);
    command.add_option(
        "addresses", where_.words,
        "Earlier stages, then SYMBOL+OFFSET or SOURCE:LINE; else a log on standard input");
    command.add_flag("--traps", where_.traps, "Show every trap");
    command.add_option("--bytecode", where_.bytecode,
                       "What the cubin was assembled from, to show each operation's own chain");
    command.add_option("--source-root", where_.source_root, "Where the sources are");
  }

  void add_diff() {
    CLI::App& command = add_command(
        app_, "diff", "Show what is fixed, newly broken, gained and lost between builds",
        [this] { return run_diff(diff_, output_); });
    command.add_option("base", diff_.base, "Any file or folder that check takes")->required();
    command.add_option("head", diff_.head, "The same from the later build")->required();
    add_repeated(command, "--arch", diff_.archs, kArchHelp);
    add_repeated(command, "--kernel", diff_.kernels, "Compare only this symbol or source name");
    command.add_option("--source-root", diff_.source_root, "Where the sources are")
        ->check(CLI::ExistingDirectory);
    add_output(command, {"text", "json"});
  }

  void add_toolchain() {
    CLI::App& group =
        *app_.add_subcommand("toolchain", "Install and identify assemblers")->require_subcommand(1);
    add_command(group, "list", "List the known releases and what is installed", run_toolchain_list);
    CLI::App& install =
        add_command(group, "install", "Fetch toolchains with pip or uv into the user's cache",
                    [this] { return run_toolchain_install(toolchains_); });
    install
        .add_option("toolchains", toolchains_,
                    "Releases (13.4.92) or mixes (13.4.92,libnvvm=13.3.33)")
        ->required();
    CLI::App& fingerprint =
        add_command(group, "fingerprint", "Print the version and file of each component",
                    [this] { return run_toolchain_fingerprint(subject_, output_); });
    fingerprint.add_option("toolchain", subject_, kToolchainHelp)->required();
    add_output(fingerprint, {"text", "json"});
  }

  void add_explain() {
    CLI::App& command =
        add_command(app_, "explain", "Explain a rule, a limitation or a gap, or list them all",
                    [this] { return run_explain(subject_, check_.limitation_files); });
    command.add_option("id", subject_, "A rule, a limitation or a gap");
    add_repeated(command, "--limitations", check_.limitation_files, "Look in this table too");
  }

  CLI::App app_{"Proves GPU debug information true, or shows where it went wrong.", "plumbline"};
  std::function<int()> action_;
  CheckOptions check_;
  step::StepOptions step_;
  SnapshotOptions snapshot_;
  WhereOptions where_;
  DiffOptions diff_;
  TriageCommand triage_;
  Output output_;
  std::vector<std::string> fail_on_;
  std::string config_;
  bool has_no_config_ = false;
  std::string subject_;
  bool shows_variables_ = false;
  std::vector<std::string> toolchains_;
};

int run_program(int count, char** values) {
  try {
    const int exit_code = Arguments().run(count, values);
    if (exit_code == kCouldNotCheck) withdraw_earlier_reports("this report could not be written");
    return exit_code;
  } catch (const std::exception& error) {
    complain("error", error.what());
    withdraw_earlier_reports(error.what());
    return kCouldNotCheck;
  }
}

}  // namespace
}  // namespace plumbline::cli

int main(int count, char** values) {
  plumbline::handle_signals("plumbline");
  plumbline::cli::tune_heap();
  return plumbline::cli::run_program(count, values);
}
