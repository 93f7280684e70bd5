#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "manifest/manifest.h"
#include "report/report.h"
#include "rules/rule.h"

namespace plumbline {

/// Keeps account of what a check has not shown, so that a pass claims no more than it proves.
class Ledger {
 public:
  /// `manifest` may be null.
  Ledger(Report& report, const Manifest* manifest) : report_(report), manifest_(manifest) {}

  void note(std::string what, std::string reason, std::optional<size_t> artifact);

  /// `waived` gives the limitation that waived a finding of each such entry.
  void account_for(size_t artifact, const FunctionSubject& subject,
                   const std::map<const ManifestEntry*, std::string>& waived);

  /// Lists the manifest's entries that no stage could check, and says the first in a line.
  std::optional<std::string> close(bool has_kernel_filter);

 private:
  void account_for_entries(size_t artifact, const FunctionSubject& subject,
                           const std::map<const ManifestEntry*, std::string>& waived);

  Report& report_;
  const Manifest* manifest_;
  std::set<std::tuple<std::string, std::string, std::optional<size_t>>> noted_;
  std::set<const ManifestKernel*> met_;
  std::set<const ManifestEntry*> checked_;
  /// Why an entry was last passed over.
  std::map<const ManifestEntry*, std::string> reasons_;
};

}  // namespace plumbline
