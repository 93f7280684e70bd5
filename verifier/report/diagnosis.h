#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/report.h"

namespace plumbline {

/// How a chain differs from the right one, in a way that one bug repeats in many places.
struct Diagnosis {
  enum class Kind : uint8_t {
    kUnknown,
    kUnlocated,
    kAtTopOfFile,
    kOnOneLine,
    kOtherFile,
    kLinesShifted,
    kCallersLost,
    kFlattened,
    kFramesMissing,
    kFramesAdded,
    kReversed,
    kOtherCallSite,
    kDefinitionsShifted,
    kColumnsShifted,
    kOtherName,
    kOtherLinkageName,
  };

  Kind kind = Kind::kUnknown;
  /// The amount of a shift: the false number less the true one.
  int64_t amount = 0;
  /// The frames that it is about, as they should be where that is known.
  std::vector<FramePattern> frames;
  /// The right chain is not known, and this is only the likeliest explanation.
  bool is_guess = false;
  /// The file that a frame wrongly has, if two chains show that.
  std::string false_file;

  /// Whether the code's own file and line are right.
  bool keeps_line() const { return kind >= Kind::kCallersLost && kind != Kind::kFlattened; }
};

/// By its two chains. Unknown if it has none to compare with.
Diagnosis diagnose(const ReportFinding& finding);

}  // namespace plumbline
