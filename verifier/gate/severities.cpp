#include "gate/severities.h"

#include "support/error.h"

namespace plumbline {
namespace {

std::optional<Severity> parse_severity(std::string_view name) {
  for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError}) {
    if (to_string(severity) == name) return severity;
  }
  return std::nullopt;
}

}  // namespace

void require_severity(const std::string& rule, const std::string& severity) {
  if (find_rule(rule) == nullptr && find_gap_kind(rule) == nullptr)
    fail("\"{}\" is not a rule or a gap; `plumbline explain` lists them", rule);
  if (severity != "off" && !parse_severity(severity))
    fail("{}: \"{}\" is not error, warning, note or off", rule, severity);
}

std::optional<Severity> severity_of(const Rule& rule,
                                    const std::map<std::string, std::string>& chosen) {
  const auto found = chosen.find(std::string(rule.id));
  return found != chosen.end() ? parse_severity(found->second) : rule.severity;
}

std::optional<Severity> severity_of(const GapKind& kind,
                                    const std::map<std::string, std::string>& chosen) {
  return severity_of(Rule{kind.id, kind.severity}, chosen);
}

}  // namespace plumbline
