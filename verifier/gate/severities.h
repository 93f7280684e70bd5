#pragma once

#include <map>
#include <optional>
#include <string>

#include "rules/rule.h"

namespace plumbline {

/// Throws Error unless `rule` is one, and `severity` is "error", "warning", "note" or "off".
void require_severity(const std::string& rule, const std::string& severity);

/// The user's choice, else the rule's own. Nothing if it is off.
std::optional<Severity> severity_of(const Rule& rule,
                                    const std::map<std::string, std::string>& chosen);

}  // namespace plumbline
