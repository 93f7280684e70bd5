#include "backends/output.h"

#include <algorithm>
#include <filesystem>

#include "backends/cubin.h"
#include "backends/cuda/cuda.h"
#include "loops/lower.h"
#include "support/text.h"
#include "tileir/printer.h"
#include "tileir/writer.h"
#include "toolchain/nvvm.h"

namespace plumbline::compiler {
namespace {

constexpr int kFirstModernArch = 100;

LlvmDialect dialect_of(const Output& output) {
  if (output.backend == Backend::kLlvm) return LlvmDialect::kPlain;
  const int arch = std::stoi(output.arch.substr(output.arch.find('_') + 1));
  return arch >= kFirstModernArch ? LlvmDialect::kNvvm : LlvmDialect::kOlderNvvm;
}

loops::Module lowered_kernel(const tileir::Module& module, const Output& output,
                             const Fault& fault) {
  loops::Module lowered = loops::lower(module, module.functions.front(), output.source_facts);
  loops::Function& kernel = lowered.kernel;
  if (lowered.has_multicast)
    fail(
        "only the multimem instructions may write to a multicast array, and this back end has "
        "none; use Tile IR");
  if (!is_ascii(kernel.symbol))
    fail("PTX has only ASCII in a name, so the kernel cannot be called '{}'", kernel.symbol);
  const std::vector<loops::DebugType> with_slot = kernel.signature;
  make_kernel(kernel);
  if (fault.edit_kernel != nullptr) fault.edit_kernel(kernel, with_slot);
  if (fault.edit_variables != nullptr) fault.edit_variables(kernel);
  return lowered;
}

std::string through_nvvm(const std::string& ir, const Output& output, const Toolchain& toolchain) {
  const std::filesystem::path library = toolchain.files()[Component::kLibnvvm];
  if (library.empty()) fail("the toolchain {} has no libnvvm", toolchain.name());
  std::vector<std::string> options = {nvvm_arch_option(output.arch), "-fma=0"};
  if (output.mode == Mode::kLine) options.emplace_back("-generate-line-info");
  if (output.mode == Mode::kFull) options.insert(options.end(), {"-g", "-opt=0"});
  if (output.kind == "ltoir") options.emplace_back("-gen-lto");
  return compile_with_nvvm(library, {&ir, 1}, options, libdevice_of(library));
}

}  // namespace

void require_possible(const Output& output) {
  if (output.backend == Backend::kNvvm && output.mode != Mode::kNone &&
      dialect_of(output) == LlvmDialect::kOlderNvvm) {
    fail(
        "for {}, libNVVM takes an older dialect of IR, in which plumbc writes no debug "
        "information; "
        "use --debug none, --arch sm_100 or later, --emit llvm, --emit cuda, or Tile IR",
        output.arch);
  }
}

std::string write_own(const tileir::Module& module, const Output& output, const Fault& fault) {
  if (output.backend == Backend::kTileIr)
    return output.kind == "tileir" ? tileir::print_module(module) : tileir::write_module(module);
  const loops::Module lowered = lowered_kernel(module, output, fault);
  if (output.backend == Backend::kCuda) {
    std::string text = print_cuda(lowered);
    if (fault.edit_cuda != nullptr) fault.edit_cuda(text);
    return text;
  }
  const LlvmDialect dialect = dialect_of(output);
  LlvmOptions options{dialect, output.mode, version_merge_of(dialect), output.sources};
  if (fault.edit_llvm != nullptr) fault.edit_llvm(options);
  return print_llvm(lowered, options);
}

std::string translate(const std::string& own, const tileir::Module& module, const Output& output,
                      const Toolchain& toolchain) {
  if (output.backend == Backend::kTileIr)
    return assemble_cubin(module, toolchain, output.arch, output.mode, output.optimisation_level);
  std::string made = through_nvvm(own, output, toolchain);
  if (output.kind != "cubin") return made;
  Assembly assembly = toolchain.assemble_ptx({&made, 1}, {output.arch, output.mode});
  if (!assembly.cubin)
    fail("ptxas {} {}", toolchain.fingerprint()[Component::kPtxas], assembly.failure());
  return std::move(*assembly.cubin);
}

}  // namespace plumbline::compiler
