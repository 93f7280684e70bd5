#include "cli/options.h"

#include <utility>

#include <CLI/CLI.hpp>

#include "report/render.h"

namespace plumbline::cli {
namespace {

constexpr const char* kToolchainHelp =
    "A release (13.4.92), a mix (13.4.92,libnvvm=13.3.33) or the path of a tileiras";

constexpr const char* kFilesHelp =
    "Tile IR bytecode, LLVM IR, PTX, cubins, fatbins, objects, libraries or programs";
constexpr const char* kArchHelp = "Select the code for this architecture (sm_120)";

CLI::App& add_command(CLI::App& parent, Invocation& given, const char* name, const char* help,
                      std::function<int()> action) {
  return *parent.add_subcommand(name, help)->callback([&given, action = std::move(action)] {
    given.action = action;
  });
}

/// Given once for each value, so that it does not swallow the files.
CLI::Option* add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values,
                          const char* help) {
  return command.add_option(name, values, help)->allow_extra_args(false);
}

void add_output(CLI::App& command, Invocation& given, const std::vector<std::string>& formats) {
  command.add_option("--format", given.output.format, "How to write the result")
      ->check(CLI::IsMember(formats));
  command.add_option("-o,--output", given.output.path,
                     "Write to this file, not to standard output");
}

void add_reports(CLI::App& command, Invocation& given) {
  command.add_option("--baseline", given.check.baseline,
                     "A baseline or an earlier JSON report, to tell new findings from old");
  add_repeated(command, "--fail-on", given.fail_on,
               "The least severity that fails (error); unchecked for each gap that you could "
               "close; new for only what the baseline lacks")
      ->check(CLI::IsMember({"error", "warning", "unchecked", "new"}));
  add_output(command, given, {kFormats.begin(), kFormats.end()});
  add_repeated(command, "--report", given.output.extras, "FORMAT=FILE: write this report too");
}

void add_cache(CLI::App& command, Invocation& given) {
  CLI::Option* folder = command.add_option("--cache", given.check.cache_folder,
                                           "Keep the assemblers' output in this folder");
  CLI::Option* limit = command.add_option_function<uint32_t>(
      "--cache-limit", [&given](uint32_t mebibytes) { given.check.cache_limit = mebibytes; },
      "How many MiB of it are kept (1024)");
  command
      .add_flag_callback(
          "--no-cache", [&given] { given.check.cache_limit = 0; },
          "Assemble everything anew, and keep nothing")
      ->excludes(folder, limit);
}

void add_judging(CLI::App& command, Invocation& given) {
  command.add_option("--manifest", given.check.manifest, "What the compiler promises");
  command.add_option("--source-root", given.check.source_root,
                     "Where the sources are; else beside the manifest");
  add_repeated(command, "--kernel", given.check.kernels, "Check only this symbol or source name");
  command.add_option("--mode", given.check.mode, "The mode that the build was asked for")
      ->check(CLI::IsMember({"none", "line", "full"}));
  add_repeated(command, "--arch", given.check.archs,
               "Assemble for this architecture (sm_120), or select its cubins");
  command.add_flag("--install", given.check.install, "Install the toolchain if it is missing");
  add_repeated(command, "--limitations", given.check.limitation_files, "Apply this table too");
  command.add_flag("--no-limitations", given.check.no_limitations,
                   "Apply no table of known limitations");
  add_repeated(command, "--forbid-limitation", given.check.forbidden_limitations,
               "Let the limitation with this id waive nothing");
  add_repeated(command, "--made-by", given.check.made_by,
               "NAME=VERSION of a tool that the files do not name (triton=3.9.0)");
  add_repeated(command, "--exclude", given.check.excluded_sources,
               "Leave out the findings in sources that match this pattern");
  command.add_flag("--cross-check", given.check.cross_check, "Read DIEs again with libdwarf");
  command.add_flag("--no-config", given.has_no_config, "Read no plumbline.toml")
      ->excludes(command.add_option("--config", given.config,
                                    "Read this file, not the nearest plumbline.toml"));
  add_cache(command, given);
  add_reports(command, given);
}

void add_step(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(
      app, given, "step",
      "Run a kernel's PTX with no GPU, and show or check what a debugger would print. It tests "
      "the given inputs and trusts ptxas's register map, since no machine code runs",
      [&app, &given] {
        return run_judging(*app.get_subcommand("step"), given, [&given](const auto& config) {
          given.step.check = given.check;
          return run_step(given.step, config, given.output);
        });
      });
  command
      .add_option("files", given.check.files,
                  "PTX in full mode; and its cubin and LLVM IR, if you have them")
      ->required();
  command.add_option("--args", given.step.arguments,
                     "The arguments, such as 'out.npy, i32=5, f32=1.5'");
  command.add_option("--grid", given.step.grid, "How many blocks run: X[,Y[,Z]] (1)");
  command.add_option("--block", given.step.block, "How many threads each has: X[,Y[,Z]] (1)");
  command
      .add_option("--thread", given.step.thread, "The one to follow, counted through the grid (0)")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--shared", given.step.shared, "Bytes of dynamic shared memory (49152)")
      ->check(CLI::Range(0, 1 << 20));
  command.add_option("--expect", given.step.expect, "Hold the values to this trace");
  command.add_option("--record", given.step.record, "Write the values to this trace");
  command.add_option("--break", given.step.breakpoint, "SOURCE:LINE[:HIT]: show each frame there");
  command.add_option("--core", given.step.core,
                     "Write a core file for cuda-gdb, at --break or at a trap");
  command.add_flag("--write-arrays", given.step.writes_arrays,
                   "Write each array that changed back to its file");
  command
      .add_option_function<uint64_t>(
          "--max-steps", [&given](uint64_t steps) { given.step.step_limit = steps; },
          "How many instructions may run (500000000)")
      ->check(CLI::PositiveNumber);
  command.add_option("--toolchain", given.check.toolchain, "What made the files, as for check");
  add_judging(command, given);
}

void add_triage(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(
      app, given, "triage", "Find the version and the component that cause a fault",
      [&app, &given] {
        return run_judging(*app.get_subcommand("triage"), given, [&given](const auto& config) {
          triage::TriageOptions& options = given.triage.options;
          options.check = given.check;
          if (!options.from.empty()) {
            options.toolchains = {options.from, options.to};
            options.check.baseline.clear();
            options.check.fail_on_new = false;
          }
          return run_triage(given.triage, config, given.output);
        });
      });
  triage::TriageOptions& options = given.triage.options;
  CLI::Option* files = command.add_option(
      "files", given.check.files,
      "Bytecode, LLVM IR, PTX, files that hold PTX, or folders; else the built-in probes");
  add_repeated(command, "--toolchain", options.toolchains,
               "As for check, or all for every known release");
  add_judging(command, given);
  CLI::Option* probe = command.add_flag("--probe", options.probes,
                                        "Give the files' code the probes' debug information");
  command
      .add_option("-j,--jobs", options.jobs, "How many assemblers run at once (one for each core)")
      ->check(CLI::Range(1, 1024));
  command.add_option("--time-limit", options.time_limit, "Seconds for each cell (300)")
      ->check(CLI::Range(1, 1000000));
  CLI::Option* shard =
      command.add_option("--shard", options.shard, "I/N: run only the I-th of N parts, from 1");
  CLI::Option* reduce =
      command.add_option("--reduce", given.triage.reduce_folder,
                         "Shrink the input, and write a bug report into this folder");
  command
      .add_option("--cause", given.triage.cause,
                  "The number or id of the cause to reduce (the first)")
      ->needs(reduce);
  CLI::Option* draft =
      command.add_option("--draft-limitation", given.triage.draft_path,
                         "Write a table with an entry for each new cause to this file");
  CLI::Option* from = command.add_option("--from", options.from, "The toolchain in use");
  CLI::Option* to =
      command.add_option("--to", options.to, "The one to change to; only what gets worse fails");
  from->needs(to)->excludes(shard, "--toolchain", "--baseline", "--fail-on");
  to->needs(from);
  command.add_flag("--audit", given.triage.audits, "Replay each limitation's reproducer instead")
      ->excludes(files, from, probe, shard, reduce, draft, "--manifest", "--kernel", "--arch",
                 "--mode", "--baseline", "--report", "--config");
  command
      .add_option("--extend", given.triage.extend_path,
                  "Add the versions on which a limitation's fault shows to this table")
      ->needs("--audit");
}

void add_report(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(
      app, given, "report", "Merge saved reports, such as a triage's shards, and render them again",
      [&given] {
        read_fail_on(given);
        return run_report(given.check, !given.fail_on.empty(), given.output);
      });
  command.add_option("files", given.check.files, "Reports in JSON")->required();
  add_reports(command, given);
}

void add_dump(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(app, given, "dump", "Print a file's locations", [&given] {
    return run_dump(given.subject, given.check, given.shows_variables, given.output);
  });
  command.add_option("file", given.subject, "Any file that check takes")->required();
  add_repeated(command, "--arch", given.check.archs, kArchHelp);
  add_repeated(command, "--kernel", given.check.kernels, "Print only this symbol or source name");
  command.add_flag("--cross-check", given.check.cross_check, "Read DIEs again with libdwarf");
  command.add_flag("--variables", given.shows_variables, "Print the scopes, variables and types");
  add_output(command, given, {"text", "json", "tileir"});
}

void add_snapshot(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(app, given, "snapshot", "Write a manifest that the files pass",
                                  [&given] { return run_snapshot(given.snapshot); });
  command.add_option("files", given.snapshot.files, kFilesHelp)->required();
  command.add_option("-o,--output", given.snapshot.output, "The manifest to write, or to update")
      ->required();
  command.add_option("--source-root", given.snapshot.source_root,
                     "What its sources are relative to; else itself");
  add_repeated(command, "--kernel", given.snapshot.kernels,
               "Record only this symbol or source name");
  command.add_flag("--accept-loss", given.snapshot.accepts_loss,
                   "Update a manifest even if it loses promises");
}

void add_where(CLI::App& app, Invocation& given) {
  CLI::App& command =
      add_command(app, given, "where", "Show the source lines of an address, or the code of a line",
                  [&given] { return run_where(given.where); });
  command.add_option("file", given.where.file, "A cubin, or a file that holds some")->required();
  command.add_option("--arch", given.where.arch, kArchHelp);
  command.add_option(
      "addresses", given.where.words,
      "Earlier stages, then SYMBOL+OFFSET or SOURCE:LINE; else a log on standard input");
  command.add_flag("--traps", given.where.traps, "Show every trap");
  command.add_option("--bytecode", given.where.bytecode,
                     "What the cubin was assembled from, to show each operation's own chain");
  command.add_option("--source-root", given.where.source_root, "Where the sources are");
}

void add_diff(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(
      app, given, "diff", "Show what is fixed, newly broken, gained and lost between builds",
      [&given] { return run_diff(given.diff, given.output); });
  command.add_option("base", given.diff.base, "Any file or folder that check takes")->required();
  command.add_option("head", given.diff.head, "The same from the later build")->required();
  add_repeated(command, "--arch", given.diff.archs, kArchHelp);
  add_repeated(command, "--kernel", given.diff.kernels, "Compare only this symbol or source name");
  command.add_option("--source-root", given.diff.source_root, "Where the sources are")
      ->check(CLI::ExistingDirectory);
  add_output(command, given, {"text", "json"});
}

void add_toolchain(CLI::App& app, Invocation& given) {
  CLI::App& group =
      *app.add_subcommand("toolchain", "Install and identify assemblers")->require_subcommand(1);
  add_command(group, given, "list", "List the known releases and what is installed",
              run_toolchain_list);
  CLI::App& install =
      add_command(group, given, "install", "Fetch toolchains with pip or uv into the user's cache",
                  [&given] { return run_toolchain_install(given.toolchains); });
  install
      .add_option("toolchains", given.toolchains,
                  "Releases (13.4.92) or mixes (13.4.92,libnvvm=13.3.33)")
      ->required();
  CLI::App& fingerprint =
      add_command(group, given, "fingerprint", "Print the version and file of each component",
                  [&given] { return run_toolchain_fingerprint(given.subject, given.output); });
  fingerprint.add_option("toolchain", given.subject, kToolchainHelp)->required();
  add_output(fingerprint, given, {"text", "json"});
}

void add_explain(CLI::App& app, Invocation& given) {
  CLI::App& command =
      add_command(app, given, "explain", "Explain a rule, a limitation or a gap, or list them all",
                  [&given] { return run_explain(given.subject, given.check.limitation_files); });
  command.add_option("id", given.subject, "A rule, a limitation or a gap");
  add_repeated(command, "--limitations", given.check.limitation_files, "Look in this table too");
}

}  // namespace

void add_check(CLI::App& app, Invocation& given) {
  CLI::App& command = add_command(
      app, given, "check", "Check debug information, each stage against the one before",
      [&app, &given] {
        return run_judging(*app.get_subcommand("check"), given, [&given](const auto& config) {
          return run_check(given.check, config, given.output);
        });
      });
  command.add_option("files", given.check.files, kFilesHelp + std::string("; or folders of these"))
      ->required();
  command.add_option("--toolchain", given.check.toolchain,
                     kToolchainHelp + std::string("; or components alone (ptxas=12.9.86)"));
  add_judging(command, given);
  command.add_option("--keep", given.check.keep,
                     "Save the PTX and the cubins that are assembled here");
  command.add_flag_callback(
      "--no-locations", [&given] { given.check.with_locations = false; },
      "Leave the sources and sound locations out of JSON and HTML");
  command
      .add_option("-j,--jobs", given.check.jobs,
                  "How many threads or assemblers run (one for each core)")
      ->check(CLI::Range(1, 1024));
}

void add_other_commands(CLI::App& app, Invocation& given) {
  for (const auto add : {add_step, add_dump, add_snapshot, add_where, add_diff, add_triage,
                         add_report, add_toolchain, add_explain})
    add(app, given);
}

}  // namespace plumbline::cli
