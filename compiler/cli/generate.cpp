#include "cli/generate.h"

#include <filesystem>

#include "cli/compile.h"
#include "generator/random_kernel.h"
#include "support/error.h"
#include "support/files.h"

namespace plumbline::compiler {

void generate_kernels(uint64_t first_seed, uint64_t count, const std::string& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) fail("{}: {}", folder, failure.message());
  for (uint64_t index = 0; index < count; ++index) {
    const RandomKernel kernel = random_kernel(first_seed + index);
    for (const auto& [name, text] : kernel.files) replace_file(path_under(folder, name), text);
    // Every release reads 13.2, and without the folder's name a seed gives the same bytes anywhere.
    compile({.file = path_under(folder, kernel.name + ".py"),
             .kernel = kernel.name,
             .arguments = kernel.arguments,
             .bytecode_version = "13.2",
             .path_map = {folder + "="},
             .output = path_under(folder, kernel.name + ".tileirbc")});
  }
}

}  // namespace plumbline::compiler
