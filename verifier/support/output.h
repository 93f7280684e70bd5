#pragma once

#include <span>
#include <string>
#include <string_view>

/// Where a program's result goes.
namespace plumbline {

/// To `path`, atomically, or to standard output if it is empty or `-`.
void emit(const std::string& path, std::string_view text);
bool is_standard_output(const std::string& path);

/// Throws Error if writing `output` would replace one of `inputs`.
void require_distinct(const std::string& output, std::span<const std::string> inputs);

}  // namespace plumbline
