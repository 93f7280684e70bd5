#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/artifact.h"
#include "tileir/version.h"
#include "toolchain/provenance.h"

namespace plumbline::triage {

/// One input of a matrix.
struct TestCase {
  std::string name;
  /// Bytecode, PTX, or modules of LLVM IR. For an audit also several of PTX, to be linked.
  std::vector<std::string> contents;
  std::vector<Artifact> artifacts;
  bool is_probe = false;
  /// Each operation has a line to itself.
  bool has_own_lines = false;
  /// The PTX that is made of LLVM IR goes on to ptxas.
  bool goes_to_cubin = false;
  /// In full mode it is compiled as for a debugger, even if it ends in PTX.
  bool is_unoptimised = false;
  /// As in AssemblyRequest.
  bool is_relocatable = false;
  /// What it was built for, if that is known.
  std::string arch;
  /// What its cache records of its tools, with what the user has stated.
  std::optional<Provenance> makers;

  std::vector<const Artifact*> artifact_list() const;
  Stage stage() const { return artifacts.front().stage; }
};

/// Throws Error, which names `name`.
TestCase test_case_of(const std::string& name, std::vector<std::string> contents);

/// The same module in an older version. Throws Error if that cannot say all of it.
std::string in_older_version(std::string_view bytecode, tileir::Version version,
                             const std::string& arch);

}  // namespace plumbline::triage
