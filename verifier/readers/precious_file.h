#pragma once

#include <string>

/// Files that an output must not replace, though the run does not read them. `-o $UNSET a.cubin
/// b.cubin` names one.
namespace plumbline {

/// Whether the name ends as that of a C, C++ or CUDA source does.
bool has_cpp_suffix(const std::string& path);

/// Throws Error if `output` is a source file or a script.
void require_no_source(const std::string& output);

/// Throws Error if `output` holds GPU code or anything else but text, or is named as GPU code is.
void require_no_gpu_code(const std::string& output);

}  // namespace plumbline
