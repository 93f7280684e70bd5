#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "model/artifact.h"

namespace plumbline {

constexpr uint32_t kDumpSchemaVersion = 1;

/// An instruction a line, with `a < b` for "a, called from b".
std::string dump_text(std::span<const Artifact> artifacts);
/// As docs/schemas/dump.schema.json describes it.
std::string dump_json(std::span<const Artifact> artifacts, bool with_variables = false);

}  // namespace plumbline
