#include "cli/examples.h"

#include <array>

#include <fmt/core.h>

namespace plumbline::cli {
namespace {

struct Example {
  std::string_view command;
  std::string_view arguments;
  /// Whether the program's own help shows it too.
  bool is_first_step = false;
};

constexpr auto kExamples = std::to_array<Example>({
    {"check", "build/", true},
    {"snapshot", "kernel.bc -o manifest.json", true},
    {"check", "kernel.bc --manifest manifest.json --toolchain 13.4.92 --install", true},
    {"check", "kernel.ll kernel.ptx kernel.cubin", true},
    {"check", "libkernels.so --report json=report.json --report html=report.html"},
    {"check", "kernel.cubin --baseline main.json --fail-on new --format github"},
    {"step", "kernel.ptx --kernel scale --args 'out.npy, f32=1.5'", true},
    {"step", "kernel.ptx kernel.cubin --args out.npy --block 32 --thread 5 --expect trace.json"},
    {"step", "kernel.ptx kernel.cubin --args out.npy --break kernel.cu:12 --core kernel.core"},
    {"triage", "kernel.bc --toolchain all --install --reduce bug/", true},
    {"triage", "build/ --from 13.4.92 --to 13.5.79"},
    {"triage", "--toolchain all --shard 1/4 --format json -o shard-1.json"},
    {"report", "shard-*.json --format markdown"},
    {"report", "report.json --baseline main.json --format html -o report.html"},
    {"dump", "kernel.cubin --kernel scale"},
    {"where", "kernel.cubin scale+0x1a0"},
    {"where", "kernel.ptx kernel.cubin helpers.py:14"},
    {"where", "program < sanitizer.log"},
    {"diff", "old-cache/ new-cache/"},
    {"diff", "base/kernel.cubin head/kernel.cubin"},
    {"toolchain", "install 13.4.92"},
    {"toolchain", "fingerprint 13.4.92,libnvvm=13.3.33"},
    {"explain", "effect-misplaced"},
});

}  // namespace

std::string examples_of(std::string_view command) {
  std::string text = "Examples:\n";
  for (const Example& example : kExamples) {
    if (command.empty() ? example.is_first_step : example.command == command)
      text += fmt::format("  plumbline {} {}\n", example.command, example.arguments);
  }
  return text + "\nExit codes: 0 passed, 1 findings, 2 could not check.";
}

}  // namespace plumbline::cli
