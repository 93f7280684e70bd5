#include "cli/invocation.h"

#include <array>

#include "cli/config.h"
#include "cli/console.h"
#include "cli/earlier_reports.h"
#include "cli/overwrite.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

/// The command line comes first.
void apply_config(CLI::App& command, Invocation& given, const std::string& path) {
  const Config config = read_config(path, command.get_name() == "triage" ? "triage" : "check");
  given.check.severities = config.severities;
  for (const auto& [name, values] : config.options) {
    CLI::Option& option = *command.get_option("--" + name);
    // `step` runs one kernel, whichever are checked.
    if (option.count() > 0 || (name == "kernel" && command.get_name() == "step")) continue;
    try {
      option.add_result(values)->run_callback();
    } catch (const CLI::ParseError& error) {
      fail("{}: {}", path, error.what());
    }
  }
}

}  // namespace

void read_fail_on(Invocation& given) {
  given.check.fail_on_warning = contains(given.fail_on, "warning");
  given.check.fail_on_new = contains(given.fail_on, "new");
  given.check.fail_on_unchecked = contains(given.fail_on, "unchecked");
}

int run_judging(CLI::App& command, Invocation& given,
                const std::function<int(std::optional<std::string>)>& work) {
  std::optional<std::string> config;
  if (!given.has_no_config && !given.triage.audits)
    config = given.config.empty() ? find_config() : given.config;
  for (const Output& one : given.output.all())
    require_distinct(one.path, std::array{config.value_or("")});
  try {
    if (config) apply_config(command, given, *config);
  } catch (const Error& error) {
    spare_earlier_reports(inputs_of(given.check));
    require_places(given.output, given.check);
    return emit_report({.errors = {error.what()}}, given.output);
  }
  spare_earlier_reports(inputs_of(given.check));
  if (given.check.install && command.count("--toolchain") == 0 && given.triage.options.from.empty())
    fail("--install requires --toolchain (see --help)");
  read_fail_on(given);
  given.check.remark = [](std::string_view text) { complain("note", text); };
  return work(config);
}

}  // namespace plumbline::cli
