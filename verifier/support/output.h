#pragma once

#include <span>
#include <string>
#include <string_view>

/// Where a program's result goes.
namespace plumbline {

/// To `path`, atomically, or to standard output if it is empty or `-`.
void emit(const std::string& path, std::string_view text);
bool is_standard_output(const std::string& path);

/// Whether `output` is a regular file that is not empty.
bool has_content_to_lose(const std::string& output);

/// Whether `path` is the same file as one of `others`, by any name or link.
bool is_among(const std::string& path, std::span<const std::string> others);

/// Throws Error if writing `output` would replace one of `inputs`.
void require_distinct(const std::string& output, std::span<const std::string> inputs);

/// For files with fixed names in a folder that the user chose. Throws Error if one of `outputs` is
/// there without `marker`, the file that shows them to be from an earlier run.
void require_earlier_outputs(std::span<const std::string> outputs, const std::string& marker);

}  // namespace plumbline
