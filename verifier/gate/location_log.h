#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/report.h"
#include "source/source_finder.h"

namespace plumbline {

/// Gathers what the HTML report shows of sound code too: every location, and the sources.
class LocationLog {
 public:
  LocationLog(Report& report, SourceFinder& sources) : report_(report), sources_(sources) {}

  /// Nothing once the report is full.
  std::optional<std::vector<ReportLocation>> record(const FunctionSubject& subject);

 private:
  void add_source(const std::string& file);

  Report& report_;
  SourceFinder& sources_;
  std::set<std::string> files_;
  size_t locations_ = 0;
  size_t source_bytes_ = 0;
};

}  // namespace plumbline
