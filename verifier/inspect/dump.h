#pragma once

#include <cstdint>
#include <string>

#include "model/artifact.h"

namespace plumbline {

constexpr uint32_t kDumpSchemaVersion = 1;

/// A site a line, with `a < b` for "a, called from b".
std::string dump_text(const Artifact& artifact);
/// As docs/schemas/dump.schema.json describes it.
std::string dump_json(const Artifact& artifact);

}  // namespace plumbline
