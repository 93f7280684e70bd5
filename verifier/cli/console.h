#pragma once

#include <span>
#include <string>
#include <string_view>

namespace plumbline::cli {

/// To `path`, atomically, or to standard output if it is empty or `-`.
void emit(const std::string& path, std::string_view text);
bool is_standard_output(const std::string& path);

/// One line on standard error: "plumbline: error: ...".
void complain(std::string_view level, std::string_view message);

/// Whether standard output is a terminal that wants colour.
bool wants_colour();

/// Throws Error if writing `output` would replace one of `inputs`.
void require_distinct(const std::string& output, std::span<const std::string> inputs);

}  // namespace plumbline::cli
