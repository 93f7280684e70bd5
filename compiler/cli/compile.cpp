#include "cli/compile.h"

#include <filesystem>
#include <optional>
#include <utility>

#include "backends/debug_info.h"
#include "backends/promises.h"
#include "expand/expand.h"
#include "passes/passes.h"
#include "readers/precious_file.h"
#include "support/output.h"

namespace plumbline::compiler {
namespace {

/// The bytecode version of "13.3", or of a tileiras, "13.3.36".
tileir::Version bytecode_version_of(const std::string& text) {
  for (tileir::Version version = tileir::kOldestVersion; version <= tileir::kNewestVersion;
       ++version.minor) {
    if (text == version.text() || text.starts_with(version.text() + ".")) return version;
  }
  return tileir::kNewestVersion;
}

Output output_of(const CompileOptions& options) {
  if (!is_arch_name(options.arch)) fail("--arch takes a name like sm_120, not '{}'", options.arch);
  const std::string& kind = options.emit;
  if (!options.via.empty() && kind != "cubin") fail("--via goes with --emit cubin");
  Output output{
      .kind = kind, .arch = options.arch, .mode = parse_mode(options.debug).value_or(Mode::kLine)};
  if (kind == "llvm") output.backend = Backend::kLlvm;
  if (kind == "cuda") output.backend = Backend::kCuda;
  if (kind == "nvvm" || kind == "ptx" || kind == "ltoir" || options.via == "nvvm")
    output.backend = Backend::kNvvm;
  require_possible(output);
  if (options.output.empty() && (kind == "bytecode" || kind == "cubin" || kind == "ltoir"))
    fail("-o is required, unless the output is text");
  return output;
}

std::optional<Toolchain> toolchain_of(const CompileOptions& options, const Output& output) {
  if (options.toolchain.empty()) {
    if (output.needs_toolchain()) fail("--emit {} needs --toolchain", output.kind);
    return std::nullopt;
  }
  Toolchain toolchain(options.toolchain);
  if (options.installs) toolchain.install();
  if (output.needs_toolchain()) toolchain.require_installed();
  return toolchain;
}

Target target_of(const CompileOptions& options, Backend backend,
                 const std::optional<Toolchain>& toolchain) {
  Target target{.arch = std::string(without_arch_suffix(options.arch))};
  if (!options.bytecode_version.empty()) {
    target.newest = target.version = bytecode_version_of(options.bytecode_version);
  } else if (toolchain && backend == Backend::kTileIr) {
    target.newest = bytecode_version_of(toolchain->fingerprint()[Component::kTileiras]);
    target.version = std::min(target.version, target.newest);
  }
  return target;
}

void require_separate_outputs(const CompileOptions& options,
                              const std::vector<std::string>& sources) {
  require_distinct(options.output, sources);
  require_distinct(options.manifest, sources);
  // An earlier output may be GPU code, and with `--emit cuda` it is C++.
  if (options.emit != "cuda" || !has_cpp_suffix(options.output)) require_no_source(options.output);
  require_no_source(options.manifest);
  require_no_gpu_code(options.manifest);
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(
        std::filesystem::absolute(is_standard_output(path) ? "-" : path));
  };
  if (!options.manifest.empty() && place(options.manifest) == place(options.output)) {
    fail("{}: the manifest would replace the output", options.manifest);
  }
}

void add_sources(const Program& program, const std::vector<CallSubprogram>& subprograms,
                 Output& output) {
  for (size_t call = 0; call < subprograms.size(); ++call) {
    const auto [source, is_new] = output.sources.try_emplace(subprograms[call].path);
    if (is_new) source->second = read_source_file(program.locations.calls[call].path).text;
  }
}

}  // namespace

void compile(const CompileOptions& options) {
  Output output = output_of(options);
  const Fault* fault = options.fault.empty() ? nullptr : &fault_named(options.fault);
  if (fault != nullptr && output.mode == Mode::kNone)
    fail("--inject needs locations, and --debug none writes none");
  const PathMap paths(options.path_map);
  const std::optional<Toolchain> toolchain = toolchain_of(options, output);

  Program program =
      expand({options.file, options.kernel,
              within("--args", [&] { return parse_signature(options.arguments); }),
              options.import_roots, target_of(options, output.backend, toolchain),
              output.describes_variables() ? VariableUse::kDescribe : VariableUse::kNone});
  require_separate_outputs(options, program.sources);
  const std::vector<CallSubprogram> subprograms = subprograms_of(program, paths);
  output.source_facts = loops::source_facts_of(program);
  output.optimisation_level = program.optimisation_level;
  if (output.mode == Mode::kFull && output.backend != Backend::kTileIr)
    add_sources(program, subprograms, output);
  const PassOptions passes{options.optimisation != 0, options.verifies_locations};
  Program expanded = fault != nullptr ? program : Program();

  run_passes(program, passes);
  const std::string manifest =
      options.manifest.empty() ? "" : write_manifest(promises_of(program, subprograms, output));
  tileir::Module module = output.mode == Mode::kNone
                              ? without_debug_info(std::move(program))
                              : with_debug_info(std::move(program), subprograms, {});
  // The assembler's input is written on its way there.
  const bool is_assembled = output.backend == Backend::kTileIr && output.needs_toolchain();
  std::string bytes = is_assembled && fault == nullptr ? "" : write_own(module, output, {});
  if (fault != nullptr) {
    run_passes(expanded, {passes.optimises, passes.verifies_locations, fault->tamper});
    module = with_debug_info(std::move(expanded), subprograms, *fault);
    // A fault that changes nothing would let a gate seem to have missed it.
    if (const std::string sound = std::exchange(bytes, write_own(module, output, *fault));
        bytes == sound) {
      fail("the fault {} changes nothing in {}{}{}", fault->name, subprograms.front().name,
           fault->needs.empty() ? "" : ": it needs ", fault->needs);
    }
  }
  if (toolchain && output.needs_toolchain())
    bytes = within(options.file, [&] { return translate(bytes, module, output, *toolchain); });
  if (!options.manifest.empty()) emit(options.manifest, manifest);
  emit(options.output, bytes);
}

}  // namespace plumbline::compiler
