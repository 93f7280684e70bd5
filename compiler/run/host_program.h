#pragma once

#include <string>

#include "loops/module.h"
#include "run/launch.h"

namespace plumbline::compiler {

/// The file beside the program that holds an array's data.
std::string array_file_name(size_t index);

/// C that runs every block of the kernel in turn. Given a folder, it leaves the arrays there.
/// Given a file after that, it leaves there what the kernel records.
std::string host_program(const Launch& launch, const loops::Function& kernel);

}  // namespace plumbline::compiler
