#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gate/diagnostician.h"
#include "gate/ruling.h"
#include "report/report.h"
#include "source/source_finder.h"

namespace plumbline {

/// Writes findings into a report: alike ones as one, with their source lines, numbered by cause.
class FindingLog {
 public:
  FindingLog(Report& report, SourceFinder& sources,
             const std::map<std::string, std::string>& severities)
      : report_(report), sources_(sources), severities_(severities), diagnostician_(sources) {}

  /// `expected` may be null. A function's findings must come together, in the order of the rules,
  /// and earlier stages first.
  void add(size_t artifact, const Ruling& ruling, const ExpectedFinding* expected,
           std::optional<Stage> introduced_in = std::nullopt);

  ReportLimitation& mention(const Limitation& limitation);

  /// For each finding of the report.
  std::span<const Clue> clues() const { return clues_; }

 private:
  ReportFinding describe(size_t artifact, const Finding& finding, const Limitation* waiver);
  void describe_truth(const Finding& finding, ReportFinding& described);
  std::vector<ReportFrame> frames(const Chain* chain);
  ReportFrame with_source(FramePattern fields, const std::string& path);
  std::optional<Place> place_of(const Finding& finding, const ReportFinding& described);
  std::string cause_of(const Finding& finding, const ReportFinding& described) const;
  /// A new cause that is about the variable of an earlier one is that one.
  size_t number_of_cause(const std::string& cause, const std::string& variable);

  Report& report_;
  SourceFinder& sources_;
  const std::map<std::string, std::string>& severities_;
  Diagnostician diagnostician_;
  std::vector<Clue> clues_;
  /// Indices into the report's findings, and cause numbers, by what makes them the same.
  std::map<std::string, size_t> merged_;
  std::map<std::string, size_t> causes_;
  size_t cause_count_ = 0;
  /// The index of each merged finding, for findings about a container's images.
  std::map<std::string, size_t> merged_images_;
  std::map<std::string, Stage> first_stages_;
  size_t frames_ = 0;
  size_t text_bytes_ = 0;
  /// The files that the function in hand should not name.
  std::pair<size_t, const Function*> function_;
  std::vector<const SourcePath*> foreign_files_;
};

}  // namespace plumbline
