#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "gate/plumbline.h"
#include "manifest/manifest.h"
#include "report/report.h"
#include "rules/rule.h"

namespace plumbline {

/// Keeps account of what a check has not shown, so that a pass claims no more than it proves.
class Ledger {
 public:
  /// The limitation that waived a finding of a promise, by the promise's place in the manifest.
  using Waivers = std::map<std::string_view, std::string>;

  /// `manifest` may be null.
  Ledger(Report& report, const Manifest* manifest, const CheckOptions& options);

  void note(Gap gap, std::string what, std::string reason,
            std::optional<size_t> artifact = std::nullopt);
  void note(const Omissions& omissions, std::optional<size_t> artifact);

  void account_for(size_t index, const Artifact& artifact);
  void account_for(size_t artifact, const FunctionSubject& subject, const Waivers& waivers);

  /// After the last function.
  void account_for(const SourceFinder& sources);

  /// Whether the function can be held to anything that the manifest says of it.
  static bool checks_a_promise(const FunctionSubject& subject);

  /// Lists the manifest's promises that no stage could check, and says the first in a line.
  std::optional<std::string> close();

 private:
  void account_for_stages(size_t artifact, const FunctionSubject& subject);
  void account_for_links(size_t artifact, const FunctionSubject& subject);
  void account_for_promises(size_t artifact, const FunctionSubject& subject,
                            const Waivers& waivers);
  void account_for_fields(size_t artifact, const FunctionSubject& subject,
                          const ManifestEntry& entry);

  Report& report_;
  const Manifest* manifest_;
  const CheckOptions& options_;
  bool lacks_a_source_ = false;
  std::set<std::tuple<std::string, std::string, std::optional<size_t>>> noted_;
  std::set<const ManifestKernel*> met_;
  /// Promises, by their places.
  std::set<std::string_view> checked_;
  /// Why a promise was last passed over.
  std::map<std::string_view, std::string> reasons_;
};

}  // namespace plumbline
