#include "cli/generate.h"

#include "cli/compile.h"
#include "generator/random_kernel.h"
#include "support/files.h"
#include "support/output.h"

namespace plumbline::compiler {

void generate_kernels(uint64_t first_seed, uint64_t count, bool has_variables,
                      const std::string& folder) {
  create_folder(folder);
  for (uint64_t index = 0; index < count; ++index) {
    const RandomKernel kernel = random_kernel(first_seed + index, has_variables);
    const std::string bytecode = path_under(folder, kernel.name + ".tileirbc");
    for (const auto& [name, text] : kernel.files) {
      const std::string path = path_under(folder, name);
      if (has_content_to_lose(path) && read_text_file(path) != text)
        require_earlier_outputs({&path, 1}, bytecode);
    }
    for (const auto& [name, text] : kernel.files) replace_file(path_under(folder, name), text);
    // Every release reads 13.2, and without the folder's name a seed gives the same bytes anywhere.
    compile({.file = path_under(folder, kernel.name + ".py"),
             .kernel = kernel.name,
             .arguments = kernel.arguments,
             .bytecode_version = "13.2",
             .path_map = {folder + "="},
             .output = bytecode});
  }
}

}  // namespace plumbline::compiler
