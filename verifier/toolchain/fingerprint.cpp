#include "toolchain/fingerprint.h"

#include "support/text.h"

namespace plumbline {

std::string_view to_string(Component component) {
  constexpr PerComponent<std::string_view> kNames = {{"tileiras", "libnvvm", "ptxas", "nvlink"}};
  return kNames[component];
}

std::optional<Component> parse_component(std::string_view name) {
  for (const Component component : kComponentsWithLinker) {
    if (to_string(component) == name) return component;
  }
  return std::nullopt;
}

std::string describe(const Fingerprint& fingerprint) {
  const std::string& linker = fingerprint[Component::kNvlink];
  return join(kComponents, ", ",
              [&](Component component) {
                const std::string& version = fingerprint[component];
                return std::string(to_string(component)) + " " +
                       (version.empty() ? "unknown" : version);
              }) +
         (linker.empty() ? "" : ", nvlink " + linker);
}

}  // namespace plumbline
