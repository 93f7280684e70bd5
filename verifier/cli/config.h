#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::cli {

/// What a `plumbline.toml` says to one command.
struct Config {
  /// By the option's name without dashes. Paths are as seen from the working directory.
  std::map<std::string, std::vector<std::string>> options;
  std::map<std::string, std::string> severities;
};

/// The nearest `plumbline.toml`, from the working directory up to the repository's root.
std::optional<std::string> find_config();

/// `command` is "check" or "triage". Errors name the file and the line.
Config read_config(const std::string& path, std::string_view command);

}  // namespace plumbline::cli
