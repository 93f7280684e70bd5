#pragma once

#include <string>
#include <vector>

#include "gate/plumbline.h"

/// What a report or a manifest may replace.
namespace plumbline::cli {

/// The files that the options name.
std::vector<std::string> inputs_of(const CheckOptions& options);

/// Throws Error if writing `output` would replace a file that the options name, GPU code, a source
/// or a configuration.
void require_replaceable(const std::string& output, const CheckOptions& options);

/// Whether `plumbline report` was probably to read the file that it is told to write, as in
/// `-o $UNSET a.json b.json`: it never writes a shard, and unasked it writes no JSON.
bool looks_like_report_to_merge(const std::string& output, bool is_format_given);

}  // namespace plumbline::cli
