#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline::cli {

inline constexpr std::string_view kConfigName = "plumbline.toml";

/// What a `plumbline.toml` says to one command.
struct Config {
  /// By the option's name without dashes. Paths are as seen from the working directory.
  std::map<std::string, std::vector<std::string>> options;
  std::map<std::string, std::string> severities;
};

/// The nearest `plumbline.toml`, from the working directory up to the repository's root. A link
/// that leads nowhere counts, so that reading it is an error.
std::optional<std::string> find_config();

/// `command` is "check" or "triage". Errors name the file and the line.
Config read_config(const std::string& path, std::string_view command);

}  // namespace plumbline::cli
