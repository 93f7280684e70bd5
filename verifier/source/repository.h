#pragma once

#include <optional>
#include <string>

namespace plumbline {

/// The nearest folder that has a `.git`, from the working directory up; else the working directory.
std::string repository_root();

/// `path` relative to `folder`, if it lies inside once links are followed.
std::optional<std::string> path_inside(const std::string& folder, const std::string& path);

}  // namespace plumbline
