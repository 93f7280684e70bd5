#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/artifact.h"
#include "report/report.h"

/// What the debug information of one build has and that of another lacks.
namespace plumbline {

constexpr uint32_t kDiffSchemaVersion = 1;

struct DiffOptions {
  std::string base;
  std::string head;
  std::vector<std::string> archs;
  std::vector<std::string> kernels;
  std::string source_root;
};

struct Changes {
  std::vector<std::string> lost;
  std::vector<std::string> gained;

  bool empty() const { return lost.empty() && gained.empty(); }
};

/// A chain that the head lacks, at no loss.
struct ExcusedChain {
  std::string chain;
  std::string reason;
};

/// The findings of one cause.
struct FaultGroup {
  /// The finding's limitation or its rule.
  std::string id;
  std::string title;
  size_t findings = 0;
  /// As "scale kernel.py:9".
  std::set<std::string> places;
  /// A limitation waives it.
  bool is_known = false;
  bool is_error = false;
};

struct FunctionDiff {
  std::string name;
  Changes chains;
  Changes frames;
  Changes parameters;
  Mode base_mode = Mode::kNone;
  Mode head_mode = Mode::kNone;
  /// The instructions that have a line.
  Share base_located;
  Share head_located;
  std::vector<ExcusedChain> excused;
  /// Other versions of the tools have made other code.
  bool is_other_code = false;
  /// One that has changed is lost as it was.
  Changes variables;

  /// In whole per cent, and only if the number of instructions without a line moved the same way.
  int coverage_change() const;
  bool has_loss() const;
  bool has_change() const;
};

struct BuildDiff {
  std::string base;
  std::string head;
  Changes functions;
  /// The functions that both builds have.
  std::vector<FunctionDiff> compared;
  /// Builds, each by the file of its last stage.
  std::vector<std::pair<std::string, std::string>> partners;
  Changes without_partner;
  std::vector<FaultGroup> fixed;
  std::vector<FaultGroup> newly_broken;
  std::vector<FaultGroup> unchanged;
  /// What could not be read in a folder.
  std::vector<std::string> errors;

  /// A known fault is no loss in a head that mends an error which nothing excused.
  bool is_loss(const FaultGroup& broken) const;
  bool has_loss() const;
};

/// Compares two builds of files or folders. Throws Error if a file cannot be read, or there is
/// nothing to compare.
BuildDiff compare_builds(const DiffOptions& options);

std::string diff_text(const BuildDiff& diff);
/// As docs/schemas/diff.schema.json describes it.
std::string diff_json(const BuildDiff& diff);

}  // namespace plumbline
