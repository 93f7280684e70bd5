#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/plumbline.h"
#include "rules/gap.h"
#include "triage/test_case.h"

namespace plumbline::triage {

/// What files and folders hold that a toolchain can make again.
struct Collection {
  std::vector<TestCase> test_cases;
  /// As in folders::Survey.
  std::map<std::string, std::string> generated_sources;
  Omissions passed_over;
  std::vector<std::string> errors;
};

/// Of each build in a folder it takes the earliest stage, or the PTX if the toolchains have
/// `only_ptxas`. Throws Error for a file that is named and cannot be taken.
Collection collect_test_cases(const CheckOptions& options, bool only_ptxas);

}  // namespace plumbline::triage
