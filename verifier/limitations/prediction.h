#pragma once

#include <functional>
#include <vector>

#include "links/mechanism.h"
#include "rules/rule.h"

/// Whether the code of a finding has just what some mechanisms make of its true location.
namespace plumbline {

/// One mechanism at work.
struct Step {
  Mechanism mechanism;
  /// The location whose lines were counted. Null for other mechanisms, and if it is not known.
  const Chain* counted = nullptr;

  bool operator==(const Step&) const = default;
};

using IsInForce = std::function<bool(const Step&)>;

/// A prediction takes PTX, and a true location to start from. Full mode keeps callers and names in
/// its scopes, for which there is none.
bool can_predict(const FunctionSubject& subject, const Finding& finding, Mechanism mechanism);

/// The steps that lead from the truth to what the finding objects to. Empty if none that are in
/// force do, to the last frame and name.
std::vector<Step> predict(const FunctionSubject& subject, const Finding& finding,
                          const IsInForce& is_in_force);

}  // namespace plumbline
