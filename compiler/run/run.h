#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace plumbline::compiler {

/// As on the command line.
struct RunOptions {
  /// Python, or bytecode.
  std::string file;
  /// May be empty for bytecode with one kernel.
  std::string kernel;
  std::string grid = "1";
  std::string arguments;
  std::vector<std::string> import_roots;
  int optimisation = 1;
  std::string clang = "clang";
  /// A folder for the host program. Empty to keep none.
  std::string keep;
  /// A file for the trace of the first block. Empty to write none.
  std::string record;
};

/// An assert failed, or the kernel crashed.
struct KernelFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs it on the CPU, and writes back the arrays that it changed, unless it fails.
/// Throws Diagnostic, KernelFailure or Error.
void run_kernel(const RunOptions& options);

}  // namespace plumbline::compiler
