#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/fingerprint.h"

namespace plumbline {

/// The components that NVIDIA shipped together. Its tileiras packages do not pin the other two.
struct Release {
  std::string_view tileiras;
  std::string_view libnvvm;
  std::string_view ptxas;
};

/// Oldest first.
std::span<const Release> known_releases();

/// The versions meant by `13.4.92`, or by a mix such as `13.4.92,libnvvm=13.3.33`. A release that
/// is not known is taken to have one version for all three.
Fingerprint parse_versions(std::string_view text);

/// `libnvvm=12.9.86,ptxas=12.9.86`: what made code that did not come from tileiras.
Fingerprint parse_components(std::string_view text);

/// `names`, with every known release in the place of `all`.
std::vector<std::string> with_all_releases(const std::vector<std::string>& names);

/// The shortest text that means these versions.
std::string name_of(const Fingerprint& versions);

/// By tileiras, then libnvvm, then ptxas.
bool is_older(const Fingerprint& left, const Fingerprint& right);

/// The components whose versions are not those of the tileiras's own release.
std::vector<Component> foreign_components(const Fingerprint& versions);

}  // namespace plumbline
