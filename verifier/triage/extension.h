#pragma once

#include <string>

#include "triage/audit.h"

namespace plumbline::triage {

/// The table at `path`, or an empty one if there is no such file. Throws Error for any other file.
std::string table_to_extend(const std::string& path);

/// That table, with the versions on which the audit saw an entry's fault and the entry misses them.
std::string extended_table(const std::string& table, const Audit& audit);

}  // namespace plumbline::triage
