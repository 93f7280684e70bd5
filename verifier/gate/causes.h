#pragma once

#include <span>

#include "gate/diagnostician.h"
#include "report/report.h"

namespace plumbline {

/// Joins the causes that one bug explains, numbers them anew, and gives each its headline.
/// `clues` has an item for each finding.
void write_headlines(Report& report, std::span<const Clue> clues);

}  // namespace plumbline
