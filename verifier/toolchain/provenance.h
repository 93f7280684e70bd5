#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"
#include "toolchain/fingerprint.h"

/// Which tools made an artifact. A version is what a file or the user says, and never a guess.
namespace plumbline {

struct Maker {
  std::string name;
  /// Empty if it is not known.
  std::string version;
  /// The last that it made. Nothing for a tool that Plumbline does not know.
  std::optional<Stage> stage;

  bool operator==(const Maker&) const = default;
};

struct Provenance {
  Fingerprint assembler;
  /// Any other tools.
  std::vector<Tool> front_ends;

  /// Empty if it is not known.
  std::string version_of(std::string_view tool) const;
  /// In the order of their work. Of the assembler, only the components that are known.
  std::vector<Maker> makers() const;
};

/// Lower-case letters, digits, `-` and `_`.
bool is_tool_name(std::string_view text);
/// Whether it is a released version of the tool, and no development build such as `3.9.0+git1f2e`.
bool is_release_of(std::string_view tool, std::string_view version);

/// From the values of `--made-by`. Throws Error.
Provenance stated_provenance(std::span<const std::string> values);

/// The front end that a compile unit's producer names, with its version if that is there.
std::optional<Tool> front_end_of(std::string_view producer);

}  // namespace plumbline
