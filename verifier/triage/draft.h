#pragma once

#include <map>
#include <string>

#include "report/report.h"

namespace plumbline::triage {

/// A limitation table with an entry for each cause that is new and an assembler's, for just the
/// versions, modes and architectures that showed it. Empty if there is none. `path` is where it
/// will be written, and `reduced` has a better reproducer for some causes, by their ids.
std::string draft_limitations(const Report& report, const Matrix& matrix, const std::string& path,
                              const std::map<std::string, std::string>& reduced);

}  // namespace plumbline::triage
