#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/report.h"

namespace plumbline {

/// A function in one artifact.
struct Appearance {
  /// An index into Report::artifacts.
  size_t artifact = 0;
  const ReportFunction* function = nullptr;
  std::vector<const ReportFinding*> findings;
};

/// A function through all its stages and builds.
struct KernelView {
  std::string symbol;
  bool is_kernel = false;
  Stage last_stage = Stage::kBytecode;
  std::vector<Appearance> appearances;
  bool fails = false;
};

struct KernelViews {
  std::vector<KernelView> kernels;
  /// The findings about no function that was judged, such as those about a whole file.
  std::vector<const ReportFinding*> others;
};

KernelViews kernels_of(const Report& report);

}  // namespace plumbline
