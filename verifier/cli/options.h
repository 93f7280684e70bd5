#pragma once

#include "cli/invocation.h"

/// The commands and their options. Parsing the command line then fills `given`.
namespace plumbline::cli {

void add_check(CLI::App& app, Invocation& given);
void add_other_commands(CLI::App& app, Invocation& given);

}  // namespace plumbline::cli
