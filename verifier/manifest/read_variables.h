#pragma once

#include <functional>
#include <vector>

#include "manifest/manifest.h"
#include "manifest/type_patterns.h"

namespace plumbline {

/// Resolves an anchor, or reads a frame's fields.
using FrameReader = std::function<FramePattern(const JsonInput&)>;

/// A kernel's `variables`.
std::vector<ManifestVariable> read_variables(const JsonInput& list, TypePatternReader& types,
                                             const FrameReader& read_frame);

/// An item of `recorded_variables`.
RecordedBuild read_recorded_build(const JsonInput& input, TypeTable& types,
                                  const FrameReader& read_frame);

}  // namespace plumbline
