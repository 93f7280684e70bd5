#pragma once

#include <span>
#include <string>

#include "rules/rule.h"

/// `--exclude`. A pattern is a shell's, for a whole path or its last components.
namespace plumbline {

bool is_excluded(const std::string& path, std::span<const std::string> patterns);

/// Only if the code belongs in an excluded source too: a line of the user's that is charged to a
/// header stays a finding.
bool is_excluded(const Finding& finding, std::span<const std::string> patterns);

}  // namespace plumbline
