#pragma once

#include <string>

#include "gate/stages.h"
#include "step/listing.h"
#include "step/step.h"

/// A core file of a cubin that has no PTX to run, as those of tileiras: a place, with no values.
namespace plumbline::step {

bool wants_unrun_core(const StepOptions& options, const Stages& stages);

/// `--break` is SOURCE:LINE, or NAME+OFFSET as `where` prints it. Throws Error.
void write_unrun_core(const StepOptions& options, const Stages& stages, const std::string& kernel,
                      Listing& listing);

}  // namespace plumbline::step
