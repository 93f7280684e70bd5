#pragma once

#include "gate/plumbline.h"
#include "report/report.h"
#include "toolchain/toolchain.h"

namespace plumbline {

/// Checks each build in the options' folders by itself, and their other files as one more. A build
/// that cannot be checked is an error of the report, and hides no other. `toolchain` may be null.
void check_folders(const CheckOptions& options, const Toolchain* toolchain, Report& report);

}  // namespace plumbline
