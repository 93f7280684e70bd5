#pragma once

#include <vector>

#include "gate/stages.h"
#include "report/matrix.h"

namespace plumbline::triage {

/// What became of the operations of bytecode in which each has its own line, by their names.
std::vector<OperationFate> fates_of(const Stages& stages, const Artifact& cubin);

}  // namespace plumbline::triage
