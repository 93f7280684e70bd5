#pragma once

#include <atomic>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "report/report.h"
#include "source/source_finder.h"

namespace plumbline {

/// A function's chains, as a tree.
std::vector<ReportLocation> locations_of(const FunctionSubject& subject);

/// Gathers what the HTML report shows of sound code too: every location, and the sources.
class LocationLog {
 public:
  LocationLog(Report& report, SourceFinder& sources) : report_(report), sources_(sources) {}

  /// Any thread may ask. Once it is false, it stays so.
  bool has_room() const;
  /// Adds their sources to the report. False, and nothing, once that is full.
  bool admit(const std::vector<ReportLocation>& locations);

 private:
  void add_source(const std::string& file);

  Report& report_;
  SourceFinder& sources_;
  std::set<std::string> files_;
  std::atomic<size_t> locations_ = 0;
  size_t source_bytes_ = 0;
};

}  // namespace plumbline
