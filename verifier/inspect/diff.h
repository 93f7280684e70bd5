#pragma once

#include <cstdint>
#include <string>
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
};

struct Changes {
  std::vector<std::string> lost;
  std::vector<std::string> gained;

  bool empty() const { return lost.empty() && gained.empty(); }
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

  /// In whole per cent, and only if the number of instructions without a line moved the same way.
  int coverage_change() const;
  bool has_loss() const;
  bool has_change() const;
};

struct BuildDiff {
  std::string base;
  std::string head;
  Changes functions;
  /// Those that both builds have.
  std::vector<FunctionDiff> compared;

  bool has_loss() const;
};

/// Throws Error if a file cannot be read, or there is nothing to compare.
BuildDiff compare_builds(const DiffOptions& options);

std::string diff_text(const BuildDiff& diff);
/// As docs/schemas/diff.schema.json describes it.
std::string diff_json(const BuildDiff& diff);

}  // namespace plumbline
