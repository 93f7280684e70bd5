#include "run/run.h"

#include <filesystem>

#include "backends/debug_info.h"
#include "expand/expand.h"
#include "loops/lower.h"
#include "passes/passes.h"
#include "readers/precious_file.h"
#include "run/host_program.h"
#include "run/recording.h"
#include "support/files.h"
#include "support/output.h"
#include "support/process.h"
#include "support/text.h"
#include "tileir/reader.h"
#include "toolchain/time_limit.h"
#include "toolchain/toolchain.h"

namespace plumbline::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::hours kRunTimeLimit{24};
constexpr const char* kProgram = "kernel";

const tileir::Function& kernel_in(const tileir::Module& module, const std::string& name) {
  std::vector<const tileir::Function*> found;
  std::vector<std::string_view> names;
  for (const tileir::Function& function : module.functions) {
    if (!function.is_entry) continue;
    names.emplace_back(module.strings[function.symbol]);
    if (name.empty() || name == names.back()) found.push_back(&function);
  }
  if (found.size() != 1)
    fail("--kernel must be one of its kernels: {}",
         names.empty() ? "it has none" : join(names, ", "));
  return *found.front();
}

loops::Module lowered(const tileir::Module& module, const std::string& name,
                      const loops::SourceFacts& source, const Launch& launch) {
  const tileir::Function& function = kernel_in(module, name);
  loops::Module result = loops::lower(module, function, source);
  require_fitting(launch, module, function);
  make_kernel(result.kernel);
  return result;
}

VariableUse variable_use_of(const RunOptions& options) {
  if (!options.record.empty()) return VariableUse::kTrace;
  return options.keep.empty() ? VariableUse::kNone : VariableUse::kDescribe;
}

void require_separate_trace(const RunOptions& options, const Launch& launch,
                            std::vector<std::string> inputs) {
  if (options.record.empty()) return;
  for (const NpyArray& array : launch.arrays) inputs.push_back(array.path);
  require_distinct(options.record, inputs);
  require_no_source(options.record);
  require_no_gpu_code(options.record);
}

loops::Module load_kernel(const RunOptions& options, const Launch& launch) {
  const MappedFile file(options.file, kBinaryFileLimit);
  if (tileir::is_bytecode(file.bytes()) && !options.record.empty())
    fail("{}: bytecode has no variables, so --record needs the source", options.file);
  if (tileir::is_bytecode(file.bytes()))
    return within(options.file, [&] {
      return lowered(tileir::read_module(file.bytes()).module, options.kernel, {}, launch);
    });
  if (options.kernel.empty()) fail("--kernel is required (see --help)");
  Program program = expand({options.file,
                            options.kernel,
                            within("--args", [&] { return parse_signature(launch.signature); }),
                            options.import_roots,
                            {.arch = std::string(kDefaultArch)},
                            variable_use_of(options)});
  require_separate_trace(options, launch, program.sources);
  const std::vector<CallSubprogram> subprograms = subprograms_of(program, PathMap({}));
  const loops::SourceFacts source = loops::source_facts_of(program);
  // A trace must show it if a pass spoils a value, so none has a part in it.
  run_passes(program, {options.optimisation != 0 && options.record.empty()});
  return lowered(with_debug_info(std::move(program), subprograms, {}), "", source, launch);
}

void build(const RunOptions& options, const Launch& launch, const loops::Module& module,
           const fs::path& folder) {
  const LlvmOptions host{LlvmDialect::kHost, Mode::kFull, version_merge_of(LlvmDialect::kHost)};
  write_scratch(folder / "kernel.ll", print_llvm(module, host));
  write_scratch(folder / "host.c", host_program(launch, module.kernel));
  for (size_t index = 0; index < launch.arrays.size(); ++index)
    write_scratch(folder / array_file_name(index), launch.arrays[index].data);
  // The runtime has no debug information, so a debugger steps over it.
  const Completion clang = run(
      {.arguments = {options.clang, options.keep.empty() && options.record.empty() ? "-O1" : "-O0",
                     "-w", folder / "kernel.ll", folder / "host.c", "-lm", "-o", folder / kProgram},
       .time_limit = time_limit(kAssemblyTimeLimit),
       .environment = {{"TMPDIR", folder}}});
  if (!clang.succeeded())
    fail("{} {}: {}", options.clang, clang.ending, abbreviate(trim(clang.output), 300));
}

void keep(const fs::path& built, const RunOptions& options, const Launch& launch) {
  std::vector<std::string> inputs = {options.file};
  for (const NpyArray& array : launch.arrays) inputs.push_back(array.path);
  const fs::path folder = options.keep;
  create_folder(options.keep);
  std::vector<std::string> outputs;
  for (const fs::path& file : fs::directory_iterator(built))
    require_distinct(outputs.emplace_back(folder / file.filename()), inputs);
  // Any one of these names may be the user's own.
  for (const char* marker : {kProgram, "kernel.ll", "host.c"})
    require_earlier_outputs(outputs, folder / marker);
  for (const fs::path& file : fs::directory_iterator(built))
    replace_file(folder / file.filename(), MappedFile(file, kBinaryFileLimit).bytes());
  fs::permissions(folder / kProgram, fs::status(built / kProgram).permissions());
}

}  // namespace

void run_kernel(const RunOptions& options) {
  const Launch launch = read_launch(options.grid, options.arguments);
  const loops::Module module = load_kernel(options, launch);
  const TemporaryDirectory work;
  build(options, launch, module, work.path());
  if (!options.keep.empty()) keep(work.path(), options, launch);

  const TemporaryDirectory results(work.path());
  const std::string records = path_under(results.path(), "records.bin");
  const Completion kernel =
      run({.arguments = {path_under(work.path(), kProgram), results.path(), records},
           .time_limit = time_limit(kRunTimeLimit),
           .shares_output = true});
  const std::string& name = module.kernel.symbol;
  if (kernel.exit_code == 1 || kernel.has_crashed)
    throw KernelFailure(fmt::format("{} {}; no file was changed", name,
                                    kernel.has_crashed ? kernel.ending : "failed an assert"));
  if (!kernel.succeeded()) fail("{} {}; no file was changed", name, kernel.ending);
  // `plumbline step` must start from the same arrays.
  if (!options.record.empty())
    return emit(options.record,
                trace_of(module.kernel, MappedFile(records, kBinaryFileLimit).bytes()));
  for (size_t index = 0; index < launch.arrays.size(); ++index) {
    const NpyArray& array = launch.arrays[index];
    const MappedFile result(path_under(results.path(), array_file_name(index)), kBinaryFileLimit);
    if (result.bytes() != array.data)
      replace_file(array.path, array.header + std::string(result.bytes()));
  }
}

}  // namespace plumbline::compiler
