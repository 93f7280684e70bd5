#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plumbline {

/// The parts of an assembler, in the order in which they work.
enum class Component : uint8_t { kTileiras, kLibnvvm, kPtxas, kNvlink };

/// The components that assemble bytecode. Only a linked cubin has an nvlink.
inline constexpr std::array kComponents = {Component::kTileiras, Component::kLibnvvm,
                                           Component::kPtxas};
inline constexpr std::array kComponentsWithLinker = {Component::kTileiras, Component::kLibnvvm,
                                                     Component::kPtxas, Component::kNvlink};

std::string_view to_string(Component component);
std::optional<Component> parse_component(std::string_view name);

/// A value for each component.
template <typename Value>
struct PerComponent {
  std::array<Value, kComponentsWithLinker.size()> values;

  Value& operator[](Component component) { return values.at(static_cast<size_t>(component)); }
  const Value& operator[](Component component) const {
    return values.at(static_cast<size_t>(component));
  }
  bool operator==(const PerComponent&) const = default;
};

/// Exact versions, such as "13.4.92"; empty where one is not known.
using Fingerprint = PerComponent<std::string>;

/// "tileiras 13.4.92, libnvvm 13.3.33, ptxas unknown".
std::string describe(const Fingerprint& fingerprint);

}  // namespace plumbline
