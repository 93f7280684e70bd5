#include "backends/cubin.h"

#include "support/files.h"
#include "tileir/writer.h"

namespace plumbline::compiler {

std::string assemble_cubin(const tileir::Module& module, const Toolchain& toolchain,
                           const std::string& arch, Mode mode,
                           std::optional<int> optimisation_level) {
  const TemporaryDirectory work;
  Artifact bytecode;
  bytecode.path = path_under(work.path(), "kernel.tileirbc");
  bytecode.format_version = module.version.text();
  replace_file(bytecode.path, tileir::write_module(module));
  Assembly assembly = toolchain.assemble(bytecode, arch, mode, optimisation_level);
  if (!assembly.cubin) {
    fail("tileiras {} {}", toolchain.fingerprint()[Component::kTileiras], assembly.failure());
  }
  return std::move(*assembly.cubin);
}

}  // namespace plumbline::compiler
