#include "cli/compile.h"

#include <filesystem>
#include <optional>

#include "backends/cubin.h"
#include "backends/debug_info.h"
#include "backends/promises.h"
#include "expand/expand.h"
#include "passes/passes.h"
#include "support/output.h"
#include "tileir/printer.h"
#include "tileir/writer.h"

namespace plumbline::compiler {
namespace {

/// Of "13.3", or of a tileiras, "13.3.36".
tileir::Version bytecode_version_of(const std::string& text) {
  for (tileir::Version version = tileir::kOldestVersion; version <= tileir::kNewestVersion;
       ++version.minor) {
    if (text == version.text() || text.starts_with(version.text() + ".")) return version;
  }
  return tileir::kNewestVersion;
}

std::optional<Toolchain> toolchain_of(const CompileOptions& options) {
  if (options.toolchain.empty()) {
    if (options.emit == "cubin") fail("--emit cubin needs --toolchain");
    return std::nullopt;
  }
  Toolchain toolchain(options.toolchain);
  if (options.installs) toolchain.install();
  if (options.emit == "cubin") toolchain.require_installed();
  return toolchain;
}

Target target_of(const CompileOptions& options, const std::optional<Toolchain>& toolchain) {
  if (!is_arch_name(options.arch)) fail("--arch takes a name like sm_120, not '{}'", options.arch);
  Target target{.arch = std::string(without_arch_suffix(options.arch))};
  if (!options.bytecode_version.empty()) {
    target.newest = target.version = bytecode_version_of(options.bytecode_version);
  } else if (toolchain) {
    target.newest = bytecode_version_of(toolchain->fingerprint()[Component::kTileiras]);
    target.version = std::min(target.version, target.newest);
  }
  return target;
}

void require_separate_outputs(const CompileOptions& options,
                              const std::vector<std::string>& sources) {
  require_distinct(options.output, sources);
  require_distinct(options.manifest, sources);
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(
        std::filesystem::absolute(is_standard_output(path) ? "-" : path));
  };
  if (!options.manifest.empty() && place(options.manifest) == place(options.output)) {
    fail("{}: the manifest would replace the output", options.manifest);
  }
}

/// A fault that changes nothing would let a gate seem to have missed it.
tileir::Module faulty_module(Program program, const PassOptions& passes,
                             const std::vector<CallSubprogram>& subprograms, const Fault& fault,
                             const tileir::Module& sound) {
  run_passes(program, {passes.optimises, passes.verifies_locations, fault.tamper});
  tileir::Module module = with_debug_info(std::move(program), subprograms, fault);
  if (tileir::write_module(module) == tileir::write_module(sound)) {
    fail("the fault {} changes nothing in {}: it needs {}", fault.name, subprograms.front().name,
         fault.needs);
  }
  return module;
}

}  // namespace

void compile(const CompileOptions& options) {
  const Mode mode = parse_mode(options.debug).value_or(Mode::kLine);
  const Fault* fault = options.fault.empty() ? nullptr : &fault_named(options.fault);
  if (fault != nullptr && mode == Mode::kNone)
    fail("--inject needs locations, and --debug none writes none");
  if (options.output.empty() && options.emit != "tileir")
    fail("-o is required, unless with --emit tileir");
  const PathMap paths(options.path_map);
  const std::optional<Toolchain> toolchain = toolchain_of(options);

  Program program = expand({options.file, options.kernel,
                            within("--args", [&] { return parse_signature(options.arguments); }),
                            options.import_roots, target_of(options, toolchain)});
  require_separate_outputs(options, program.sources);
  const std::vector<CallSubprogram> subprograms = subprograms_of(program, paths);
  const std::optional<int> level = program.optimisation_level;
  const PassOptions passes{options.optimisation != 0, options.verifies_locations};
  Program expanded = fault != nullptr ? program : Program();

  run_passes(program, passes);
  const Stage stage = options.emit == "cubin" ? Stage::kCubin : Stage::kBytecode;
  const std::string manifest =
      options.manifest.empty() ? "" : write_manifest(promises_of(program, subprograms, stage));
  tileir::Module module = mode == Mode::kNone
                              ? without_debug_info(std::move(program))
                              : with_debug_info(std::move(program), subprograms, {});
  if (fault != nullptr)
    module = faulty_module(std::move(expanded), passes, subprograms, *fault, module);

  std::string output;
  if (toolchain && stage == Stage::kCubin) {
    output = within(options.file,
                    [&] { return assemble_cubin(module, *toolchain, options.arch, mode, level); });
  } else {
    output = options.emit == "tileir" ? tileir::print_module(module) : tileir::write_module(module);
  }
  if (!options.manifest.empty()) emit(options.manifest, manifest);
  emit(options.output, output);
}

}  // namespace plumbline::compiler
