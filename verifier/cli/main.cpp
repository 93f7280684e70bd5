#include <algorithm>
#include <exception>
#include <span>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/console.h"
#include "cli/earlier_reports.h"
#include "cli/examples.h"
#include "cli/heap.h"
#include "cli/options.h"
#include "cli/overwrite.h"
#include "support/arguments.h"
#include "support/error.h"
#include "support/stop_signals.h"

namespace plumbline::cli {
namespace {

/// Notes the earlier reports where this run's are to go, but for those that it may be meant to
/// read.
void note_outputs(const CommandLine& line) {
  std::vector<std::string> outputs;
  std::vector<std::string> inputs;
  for (const auto& [option, value] : line.arguments) {
    if (option == "--report") {
      outputs.push_back(value.substr(value.find('=') + 1));
    } else if (option == "--output") {
      outputs.push_back(value);
    } else if (option.empty() || option == "--baseline" || option == "--expect") {
      inputs.push_back(value);
    }
  }
  note_earlier_reports(outputs);
  spare_earlier_reports(inputs);
  const auto output = std::ranges::find(line.arguments, "--output", &Argument::option);
  const bool is_format_given =
      std::ranges::count(line.arguments, "--format", &Argument::option) > 0;
  if (line.command->get_name() != "report" || output == line.arguments.end() ||
      !looks_like_report_to_merge(output->value, is_format_given))
    return;
  spare_earlier_reports({&output->value, 1});
  fail("{}: the output would replace a saved report with text, or a shard with anything",
       output->value);
}

/// Whether the command is `check`, and has no option but its own.
bool is_plain_check(const CLI::App& app, std::span<char*> words) {
  const CLI::App& check = *app.get_subcommand("check");
  return words.size() > 1 && check.check_name(words[1]) &&
         std::ranges::all_of(words, [&](std::string_view word) {
           return !word.starts_with('-') || option_in(word, check) != nullptr;
         });
}

int run_command(int count, char** values) {
  CLI::App app("Proves GPU debug information true, or shows where it went wrong.", "plumbline");
  Invocation given;
  app.set_version_flag("--version", "plumbline " PLUMBLINE_VERSION);
  app.require_subcommand(1);
  add_check(app, given);
  // Declaring the other commands would take a third of a small check.
  if (!is_plain_check(app, {values, values + count})) add_other_commands(app, given);
  app.footer(examples_of(""));
  for (CLI::App* command : app.get_subcommands({}))
    command->footer(examples_of(command->get_name()));
  const CommandLine line = split_command_line(app, {values, values + count});
  note_outputs(line);
  std::ranges::for_each(line.arguments, require_value);
  try {
    app.parse(count, values);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    fail("{} (see --help)", error.what());
  }
  return given.action();
}

int run_program(int count, char** values) {
  try {
    const int exit_code = run_command(count, values);
    if (exit_code == kCouldNotCheck) withdraw_earlier_reports("this report could not be written");
    return exit_code;
  } catch (const std::exception& error) {
    complain("error", error.what());
    withdraw_earlier_reports(error.what());
    return kCouldNotCheck;
  }
}

}  // namespace
}  // namespace plumbline::cli

int main(int count, char** values) {
  plumbline::handle_signals("plumbline");
  plumbline::cli::tune_heap();
  return plumbline::cli::run_program(count, values);
}
