#include <algorithm>
#include <cstdio>
#include <exception>
#include <span>

#include <CLI/CLI.hpp>

#include "backends/faults.h"
#include "cli/compile.h"
#include "cli/generate.h"
#include "passes/passes.h"
#include "run/run.h"
#include "support/arguments.h"
#include "support/output.h"
#include "support/stop_signals.h"
#include "support/text.h"
#include "syntax/diagnostic.h"

namespace plumbline::compiler {
namespace {

constexpr int kRejected = 1;
constexpr int kCouldNotCompile = 2;

constexpr const char* kFooter =
    "Examples:\n"
    "  plumbc add.py --kernel add --args 'f32[?], f32[?], 64' --manifest add.json -o add.bc\n"
    "  plumbc add.py --kernel add --args 'f32[?], f32[?], 64' --emit nvvm --debug full\n"
    "  plumbc run add.py --kernel add --grid 4 --args 'x.npy, out.npy, 64'\n\n"
    "Exit codes: 0 done, 1 an error in the kernel, 2 could not compile or run.";

int complain(std::string_view message, int exit_code) {
  std::fputs(fmt::format("plumbc: error: {}\n", printable(message)).c_str(), stderr);
  return exit_code;
}

/// A kernel may have no arguments, so `--args` alone may be empty. CLI11 takes that only as a word
/// of its own, and wants the last word first.
std::vector<std::string> checked_words(const CLI::App& app, std::span<char*> given) {
  for (const Argument& argument : split_command_line(app, given).arguments) {
    if (argument.option != "--args") require_value(argument);
  }
  std::vector<std::string> words;
  for (const std::string_view word : given.subspan(1)) {
    words.emplace_back(word == "--args=" ? "--args" : word);
    if (word == "--args=") words.emplace_back();
  }
  std::ranges::reverse(words);
  return words;
}

void add_options(CLI::App& app, RunOptions& options) {
  app.add_option("file", options.file, "A cuTile Python file, or Tile IR bytecode")->required();
  app.add_option("--kernel", options.kernel, "The kernel's name in it");
  app.add_option("--grid", options.grid, "How many blocks, on up to three axes (1)");
  app.add_option("--args", options.arguments,
                 "Its arguments: a.npy, bf16=a.npy, [a.npy, b.npy], i32=7, or a constant");
  app.add_option("-I", options.import_roots, "Look for imports in this directory too")
      ->allow_extra_args(false);
  app.add_option("-O", options.optimisation, "0 turns the optimising passes off")
      ->check(CLI::Range(0, 3));
  app.add_option("--clang", options.clang, "The clang that compiles it (clang)");
  CLI::Option* keep = app.add_option("--keep", options.keep,
                                     "Leave the host program in this folder, for a debugger");
  app.add_option("--record", options.record,
                 "Write the true values at each line, for `plumbline step --expect`")
      ->excludes(keep);
}

void add_options(CLI::App& app, CompileOptions& options) {
  app.add_option("file", options.file, "A cuTile Python file");
  app.add_option("--kernel", options.kernel, "The kernel's name in it");
  app.add_option("--args", options.arguments,
                 "Its arguments: f32[?,?], f32[?,?]:aligned, list[f32[?]], i32, or a constant");
  app.add_option("-I", options.import_roots, "Look for imports in this directory too")
      ->allow_extra_args(false);
  app.add_option("--debug", options.debug, "Which locations to write (line)")
      ->check(CLI::IsMember({"none", "line", "full"}));
  app.add_option("--emit", options.emit, "What to write (bytecode)")
      ->check(
          CLI::IsMember({"bytecode", "tileir", "cubin", "llvm", "nvvm", "ltoir", "ptx", "cuda"}));
  app.add_option("--via", options.via, "The back end that makes the cubin (tileir)")
      ->check(CLI::IsMember({"tileir", "nvvm"}));
  app.add_option("--bytecode-version", options.bytecode_version,
                 "Else 13.3, or the later one that the kernel needs")
      ->check(CLI::IsMember({"13.1", "13.2", "13.3", "13.4", "13.5"}));
  app.add_option("--arch", options.arch, "The architecture of the output, and of hints (sm_120)");
  CLI::Option* toolchain = app.add_option(
      "--toolchain", options.toolchain,
      "A release (13.4.92), a mix (13.4.92,libnvvm=13.3.33) or the path of a tileiras");
  app.add_flag("--install", options.installs, "Install the toolchain if it is missing")
      ->needs(toolchain);
  app.add_option("-O", options.optimisation, "0 turns the optimising passes off")
      ->check(CLI::Range(0, 3));
  app.add_flag("--verify-locations", options.verifies_locations,
               "Check the locations after each pass, and name one that breaks them");
  app.add_option("--path-map", options.path_map,
                 "OLD=NEW: write paths that begin with OLD as beginning with NEW")
      ->allow_extra_args(false);
  app.add_option("--inject", options.fault, "Write the locations with this known fault");
  app.add_option("--manifest", options.manifest,
                 "Write what the compiler promises, for `plumbline check`");
  app.add_option("-o,--output", options.output, "The file to write, or - for standard output");
}

void list_faults() {
  emit("-", join(faults(), "", [](const Fault& fault) {
         return fmt::format("{:25} {}\n", fault.name, fault.description);
       }));
}

int run(int count, char** values) {
  CLI::App app("Compiles a cuTile Python kernel, and knows its every location.", "plumbc");
  CompileOptions options;
  app.set_version_flag("--version", "plumbc " PLUMBLINE_VERSION);
  app.footer(kFooter);
  add_options(app, options);
  const CLI::App* listing = app.add_subcommand("faults", "List what --inject takes");
  RunOptions run_options;
  CLI::App* running =
      app.add_subcommand("run", "Run a kernel on the CPU, with arrays in .npy files");
  add_options(*running, run_options);
  CLI::App* generating = app.add_subcommand(
      "generate", "Write random kernels and their bytecode, for plumbline triage");
  uint32_t seed = 0;
  uint32_t kernels = 1;
  generating->add_option("--seed", seed, "Chooses the kernel")->required();
  generating->add_option("--count", kernels, "Write this many, with the seeds that follow")
      ->check(CLI::Range(1, 100000));
  bool has_variables = false;
  generating->add_flag("--variables", has_variables,
                       "Give them scalars, tuples and dataclasses, and deeper control flow");
  generating->add_option("-o,--output", options.output, "The folder to write into")->required();
  try {
    app.parse(checked_words(app, {values, values + count}));
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    fail("{} (see --help)", error.what());
  }
  if (listing->parsed()) {
    list_faults();
  } else if (running->parsed()) {
    if (app.count_all() != running->count_all() + 1)
      fail("the options of run go after it (see --help)");
    run_kernel(run_options);
  } else if (generating->parsed()) {
    generate_kernels(seed, kernels, has_variables, options.output);
  } else if (options.file.empty() || options.kernel.empty()) {
    fail("a file and --kernel are required (see --help)");
  } else {
    compile(options);
  }
  return 0;
}

}  // namespace
}  // namespace plumbline::compiler

int main(int count, char** values) {
  using namespace plumbline::compiler;
  plumbline::handle_signals("plumbc");
  try {
    return run(count, values);
  } catch (const Diagnostic& diagnostic) {
    std::fputs(diagnostic.what(), stderr);
    return kRejected;
  } catch (const LocationFault& fault) {
    return complain(fault.what(), kRejected);
  } catch (const KernelFailure& failure) {
    return complain(failure.what(), kRejected);
  } catch (const std::exception& error) {
    return complain(error.what(), kCouldNotCompile);
  }
}
