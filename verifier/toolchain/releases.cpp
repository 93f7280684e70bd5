#include "toolchain/releases.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "support/banner.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr auto kReleases = std::to_array<Release>({
    {"13.2.51", "13.2.51", "13.2.51"},
    {"13.2.78", "13.2.78", "13.2.78"},
    {"13.2.86", "13.2.86", "13.2.86"},
    {"13.3.36", "13.3.33", "13.3.33"},
    {"13.4.59", "13.4.59", "13.4.59"},
    {"13.4.92", "13.4.92", "13.4.92"},
    {"13.5.37", "13.5.37", "13.5.37"},
    {"13.5.79", "13.5.79", "13.5.37"},
});

std::string exact_version(std::string_view text) {
  if (!is_exact_version(text)) fail("\"{}\" is not an exact version, such as 13.4.92", text);
  return std::string(text);
}

}  // namespace

std::span<const Release> known_releases() {
  return kReleases;
}

Fingerprint parse_versions(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const std::string tileiras = exact_version(parts.front());
  Fingerprint versions = {{tileiras, tileiras, tileiras}};
  if (const auto* known = std::ranges::find(kReleases, tileiras, &Release::tileiras);
      known != kReleases.end()) {
    versions[Component::kLibnvvm] = known->libnvvm;
    versions[Component::kPtxas] = known->ptxas;
  }
  std::set<Component> given = {Component::kTileiras};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::vector<std::string_view> sides = split(trim(part), '=');
    const std::optional<Component> component = parse_component(sides.front());
    if (sides.size() != 2 || !component || component == Component::kNvlink ||
        !given.insert(*component).second) {
      fail("expected libnvvm=VERSION or ptxas=VERSION, once each, not \"{}\"", part);
    }
    versions[*component] = exact_version(sides.back());
  }
  return versions;
}

Fingerprint parse_components(std::string_view text) {
  Fingerprint versions;
  for (const std::string_view part : split(text, ',')) {
    const std::vector<std::string_view> sides = split(trim(part), '=');
    const std::optional<Component> component = parse_component(sides.front());
    if (sides.size() != 2 || !component || component == Component::kTileiras ||
        !versions[*component].empty()) {
      fail("expected libnvvm=VERSION, ptxas=VERSION or nvlink=VERSION, once each, not \"{}\"",
           part);
    }
    versions[*component] = exact_version(sides.back());
  }
  return versions;
}

std::vector<Component> foreign_components(const Fingerprint& versions) {
  const std::string& tileiras = versions[Component::kTileiras];
  const Fingerprint own = tileiras.empty() ? Fingerprint() : parse_versions(tileiras);
  std::vector<Component> foreign;
  for (const Component component : kComponents) {
    if (!versions[component].empty() && versions[component] != own[component])
      foreign.push_back(component);
  }
  return foreign;
}

std::vector<std::string> with_all_releases(const std::vector<std::string>& names) {
  std::vector<std::string> expanded;
  for (const std::string& name : names) {
    if (name != "all") {
      add_once(expanded, name);
      continue;
    }
    for (const Release& release : kReleases) add_once(expanded, std::string(release.tileiras));
  }
  return expanded;
}

std::string name_of(const Fingerprint& versions) {
  std::string name = versions[Component::kTileiras];
  for (const Component component : foreign_components(versions)) {
    name +=
        fmt::format("{}{}={}", name.empty() ? "" : ",", to_string(component), versions[component]);
  }
  return name;
}

bool is_older(const Fingerprint& left, const Fingerprint& right) {
  return std::ranges::lexicographical_compare(left.values, right.values,
                                              [](const std::string& one, const std::string& other) {
                                                return strverscmp(one.c_str(), other.c_str()) < 0;
                                              });
}

}  // namespace plumbline
