#pragma once

#include <string>
#include <vector>

#include "model/artifact.h"
#include "tileir/version.h"

namespace plumbline::triage {

/// One input of a matrix.
struct TestCase {
  std::string name;
  /// One file of bytecode or PTX. For an audit also several of PTX, to be linked, or LLVM IR.
  std::vector<std::string> contents;
  std::vector<Artifact> artifacts;
  bool is_probe = false;
  /// Each operation has a line to itself.
  bool has_own_lines = false;

  Stage stage() const { return artifacts.front().stage; }
};

/// Throws Error, which names `name`.
TestCase test_case_of(const std::string& name, std::vector<std::string> contents);

/// A file of bytecode or PTX.
TestCase read_test_case(const std::string& path);

/// The same module in an older version. Throws Error if that cannot say all of it.
std::string in_older_version(std::string_view bytecode, tileir::Version version,
                             const std::string& arch);

}  // namespace plumbline::triage
