#pragma once

#include <array>
#include <string>

#include "toolchain/fingerprint.h"

namespace plumbline {

/// The first of these that is set names the folder where tileiras looks for the other components.
inline constexpr std::array kRootVariables = {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"};

/// The version that a component's file gives for itself; empty if it gives none.
std::string detect_version(Component component, const std::string& path);

/// The files that this tileiras would use in this process's environment; empty where it would find
/// none.
PerComponent<std::string> files_used_by(const std::string& tileiras);

bool is_program(const std::string& path);

/// Where a program is on PATH; empty if nowhere.
std::string find_program(const std::string& name);

}  // namespace plumbline
