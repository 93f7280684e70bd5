#pragma once

#include <map>
#include <optional>
#include <string>

#include "rules/rule.h"

namespace plumbline {

/// Throws Error unless `rule` is a rule or a gap, and `severity` is "error", "warning", "note" or
/// "off".
void require_severity(const std::string& rule, const std::string& severity);

/// The user's choice, else the rule's own. Nothing if it is off.
std::optional<Severity> severity_of(const Rule& rule,
                                    const std::map<std::string, std::string>& chosen);

/// The user's choice for a kind of gap, else the kind's own. Nothing if it is off.
std::optional<Severity> severity_of(const GapKind& kind,
                                    const std::map<std::string, std::string>& chosen);

}  // namespace plumbline
