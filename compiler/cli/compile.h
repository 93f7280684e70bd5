#pragma once

#include <string>
#include <vector>

namespace plumbline::compiler {

/// As on the command line. An empty string is an option that was not given.
struct CompileOptions {
  std::string file;
  std::string kernel;
  std::string arguments;
  std::vector<std::string> import_roots;
  std::string debug = "line";
  std::string bytecode_version;
  std::string emit = "bytecode";
  /// The back end to a cubin: "tileir" or "nvvm".
  std::string via;
  std::string arch = "sm_120";
  std::string toolchain;
  bool installs = false;
  int optimisation = 1;
  bool verifies_locations = false;
  std::vector<std::string> path_map;
  std::string fault;
  std::string manifest;
  std::string output;
};

/// Writes nothing unless all of it worked. Throws Diagnostic, LocationFault or Error.
void compile(const CompileOptions& options);

}  // namespace plumbline::compiler
