#include "backends/cubin.h"

#include "tileir/writer.h"

namespace plumbline::compiler {

std::string assemble_cubin(const tileir::Module& module, const Toolchain& toolchain,
                           const std::string& arch, Mode mode,
                           std::optional<int> optimisation_level) {
  toolchain.require_to_read(module.version.text());
  Assembly assembly =
      toolchain.assemble_bytecode(tileir::write_module(module), {arch, mode, optimisation_level});
  if (!assembly.cubin) {
    fail("tileiras {} {}", toolchain.fingerprint()[Component::kTileiras], assembly.failure());
  }
  return std::move(*assembly.cubin);
}

}  // namespace plumbline::compiler
