#pragma once

#include "inspect/diff.h"
#include "source/source_finder.h"

namespace plumbline {

/// Holds the head to what a snapshot of the base would record. A variable whose name has left the
/// head's source is no loss.
Changes compare_variables(const Function& base, const Function& head, SourceFinder& sources);

}  // namespace plumbline
