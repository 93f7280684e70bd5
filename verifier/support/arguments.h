#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <CLI/CLI.hpp>

#include "support/error.h"

/// A command line before CLI11 reads it. CLI11 gives `--output=` and `--output --install` the next
/// word as their value, so an unset variable in a script would swallow a file or another option.
/// This header is for the two programs alone, as it brings in the whole library.
namespace plumbline {

struct Argument {
  /// By its longest name, such as "--output". Empty for a word that belongs to no option.
  std::string option;
  /// Empty if it is missing.
  std::string value;
};

struct CommandLine {
  /// The innermost subcommand, or the program.
  const CLI::App* command = nullptr;
  /// Without flags that have no value.
  std::vector<Argument> arguments;
};

/// The option that `word` starts with. Another command's counts too, as the line may be wrong.
inline const CLI::Option* option_in(std::string_view word, const CLI::App& command) {
  if (word.size() < 2 || !word.starts_with('-')) return nullptr;
  const std::string name(word.substr(0, word.starts_with("--") ? word.find('=') : 2));
  const CLI::Option* option = command.get_option_no_throw(name);
  for (const CLI::App* inner : command.get_subcommands({})) {
    if (option == nullptr) option = option_in(word, *inner);
  }
  return option;
}

/// It takes any words, so that even a line with a usage error tells where its reports go.
inline CommandLine split_command_line(const CLI::App& program, std::span<char*> words) {
  CommandLine line{&program};
  const auto find_option = [&](std::string_view word) {
    const CLI::Option* own = option_in(word, *line.command);
    return own != nullptr ? own : option_in(word, program);
  };
  for (size_t index = 1; index < words.size(); ++index) {
    const std::string word = words[index];
    if (word == "--") {
      for (const char* file : words.subspan(index + 1)) line.arguments.push_back({"", file});
      break;
    }
    if (const CLI::Option* option = find_option(word)) {
      const bool is_long = word.starts_with("--");
      const size_t name_size = is_long ? word.find('=') : 2;
      if (name_size < word.size()) {
        const size_t start = name_size + static_cast<size_t>(is_long);
        line.arguments.push_back({option->get_name(), word.substr(start)});
      } else if (option->get_items_expected_max() > 0) {
        const bool has_value = index + 1 < words.size() &&
                               std::string_view(words[index + 1]) != "--" &&
                               find_option(words[index + 1]) == nullptr;
        line.arguments.push_back({option->get_name(), has_value ? words[++index] : ""});
      }
    } else if (const std::vector<const CLI::App*> named = line.command->get_subcommands(
                   [&](const CLI::App* inner) { return inner->check_name(word); });
               !named.empty()) {
      line.command = named.front();
    } else {
      line.arguments.push_back({"", word});
    }
  }
  return line;
}

/// Throws Error for a value that is empty or missing.
inline void require_value(const Argument& argument) {
  if (!argument.value.empty()) return;
  if (argument.option.empty()) fail("an argument is empty (see --help)");
  fail("{}: the value is empty or missing (see --help)", argument.option);
}

}  // namespace plumbline
