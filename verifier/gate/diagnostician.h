#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "report/diagnosis.h"
#include "source/source_finder.h"

namespace plumbline {

struct Clue {
  Diagnosis diagnosis;
  /// For a shift of lines: all that the function has of each file, as they are written.
  std::shared_ptr<const std::map<std::string, std::set<uint32_t>, std::less<>>> lines;
};

/// Diagnoses findings while their functions are at hand, by the source where no chain is known.
class Diagnostician {
 public:
  explicit Diagnostician(SourceFinder& sources) : sources_(sources) {}

  /// Before the findings of each function.
  void forget_function();
  Clue examine(const Finding& finding, const ReportFinding& described);

 private:
  Diagnosis by_source(const Finding& finding, const Frame& frame);
  void gather_lines(const Function& function);
  /// The one small shift that puts all of the function's lines of this file on code, or 0.
  int64_t fitting_shift(const Function& function, const SourcePath& path, const SourceFile& file);

  SourceFinder& sources_;
  decltype(Clue::lines) lines_;
  std::map<const SourcePath*, int64_t> shifts_;
};

}  // namespace plumbline
