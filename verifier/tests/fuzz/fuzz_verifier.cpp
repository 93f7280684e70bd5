// For libFuzzer: fuzz_verifier --parser=NAME --sound=FOLDER. An input goes through its parser and
// on through the rules and the renderers, beside the other stages of its kernel in FOLDER. Any
// exception but Error is a fault, as it would not name the file and the cause.

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <set>

#include "gate/judge.h"
#include "inspect/dump.h"
#include "inspect/dump_variables.h"
#include "ptx/parser.h"
#include "readers/bytecode/bytecode_reader.h"
#include "readers/cubin/cubin_reader.h"
#include "readers/llvm_ir/llvm_ir_reader.h"
#include "readers/ptx/ptx_reader.h"
#include "readers/read_file.h"
#include "report/render.h"
#include "source/source_file.h"
#include "support/error.h"
#include "support/files.h"
#include "tests/fuzz/fuzzed_step.h"
#include "tileir/printer.h"
#include "tileir/reader.h"
#include "tileir/writer.h"

namespace plumbline {
namespace {

void render_all(const Report& report) {
  for (const std::string_view format : kFormats) render(report, format);
}

/// Operands and the flow graph are parsed only when something asks.
void run_analyses(const Artifact& artifact) {
  for (const Function& function : artifact.functions) {
    function.code->outline();
    for (const Instruction& instruction : function.instructions) instruction.address_sources();
  }
}

/// For a parser that takes a path.
struct SavedInput {
  explicit SavedInput(std::string_view bytes) { write_scratch(path, bytes); }

  TemporaryDirectory folder;
  std::string path = path_under(folder.path(), "input");
};

class Fuzzer {
 public:
  explicit Fuzzer(std::string folder) : folder_(std::move(folder)) {
    const std::filesystem::directory_iterator entries(folder_);
    for (const auto& path : std::set<std::filesystem::path>(begin(entries), end(entries))) {
      if (path.extension() != ".py" && path.extension() != ".npy")
        sound_.push_back(read_artifact(path, {}));
    }
  }

  void bytecode(std::string_view bytes) {
    judge_among_stages(read_bytecode(bytes));
    const tileir::Module module = tileir::read_module(bytes).module;
    tileir::print_module(module);
    const std::string written = tileir::write_module(module);
    try {
      if (tileir::write_module(tileir::read_module(written).module) == written) return;
    } catch (const Error& error) {
      throw std::logic_error(error.what());
    }
    throw std::logic_error("what was written reads as something else");
  }

  void cubin(std::string_view bytes) {
    // libelf may write to what it reads.
    judge_among_stages(read_cubin(std::string(bytes), {.cross_check = bytes.size() % 8 == 0}));
  }

  void ptx(std::string_view bytes) {
    ptx::parse_fragment(bytes);
    const Artifact artifact = read_ptx({bytes, nullptr});
    run_analyses(artifact);
    judge_among_stages(artifact);
  }

  void llvm_ir(std::string_view bytes) {
    const Artifact artifact = read_llvm_ir({bytes, nullptr});
    run_analyses(artifact);
    judge_among_stages(artifact);
  }

  void containers(std::string_view bytes) {
    const SavedInput input(bytes);
    const Inputs inputs = read_inputs({.files = {input.path}, .no_limitations = true, .jobs = 1});
    judge(inputs.artifact_list(), settings_);
  }

  /// The other files in JSON too.
  void manifest(std::string_view bytes) {
    const SavedInput input(bytes);
    if (bytes.find("\"verdict\"") != std::string_view::npos)
      return render_all(read_report(input.path));
    if (bytes.find("\"limitations\"") != std::string_view::npos)
      return LimitationTable().add_file(input.path);
    const Settings settings{.manifest = read_manifest(input.path, folder_)};
    std::vector<const Artifact*> named;
    for (const Artifact& artifact : sound_) {
      const auto& kernels = settings.manifest->kernels;
      if (!kernels.empty() && artifact.functions.front().is_named(kernels.front().name))
        named.push_back(&artifact);
    }
    if (!named.empty()) judge(named, settings);
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): a row of the table below.
  void sources(std::string_view bytes) {
    for (const char* name : {"a.py", "a.cu", "a.rs"}) {
      const SourceFile file(name, std::string(bytes));
      for (const SourceFunction& function : file.functions()) file.has_code(function.mark);
    }
  }

  /// Also through the debugger, which then reads damaged types and locations.
  void interpreter(std::string_view bytes) {
    const SavedInput input(bytes);
    step::StepOptions options = fuzz::shapes_in(folder_);
    options.check.files = {input.path};
    step::run_step(options);
    fuzz::run_kernels(bytes);
  }

  void trace(std::string_view bytes) {
    step::read_trace(bytes);
    const SavedInput input(bytes);
    step::StepOptions options = fuzz::shapes_in(folder_);
    options.expect = input.path;
    render_all(step::run_step(options).report);
  }

  void expression(std::string_view bytes) { trace(fuzz::trace_of_keys(bytes)); }

 private:
  void judge(const std::vector<const Artifact*>& artifacts, const Settings& settings) const {
    const CheckOptions options{.source_root = folder_, .jobs = 1};
    const Stages stages(artifacts, {});
    Report report;
    Judge judge(options, settings, nullptr, report);
    judge.judge_artifacts(artifacts, stages, {});
    judge.judge_run();
    decide(report, {});
    render_all(report);
  }

  void judge_among_stages(const Artifact& input) const {
    dump_text({&input, 1});
    dump_variables_text({&input, 1});
    std::vector<const Artifact*> artifacts = {&input};
    for (const Artifact& other : sound_) {
      if (other.stage != input.stage &&
          std::ranges::count(input.functions, other.functions.front().symbol, &Function::symbol) >
              0)
        artifacts.push_back(&other);
    }
    std::ranges::stable_sort(artifacts, {}, &Artifact::stage);
    judge(artifacts, settings_);
  }

  std::string folder_;
  std::deque<Artifact> sound_;
  Settings settings_{.limitations = LimitationTable::built_in()};
};

std::unique_ptr<Fuzzer> fuzzer;
void (Fuzzer::*parser)(std::string_view);

}  // namespace
}  // namespace plumbline

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's.
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
  using plumbline::Fuzzer;
  const std::map<std::string_view, void (Fuzzer::*)(std::string_view)> parsers = {
      {"bytecode", &Fuzzer::bytecode},
      {"cubin", &Fuzzer::cubin},
      {"ptx", &Fuzzer::ptx},
      {"llvm-ir", &Fuzzer::llvm_ir},
      {"containers", &Fuzzer::containers},
      {"manifest", &Fuzzer::manifest},
      {"sources", &Fuzzer::sources},
      {"interpreter", &Fuzzer::interpreter},
      {"trace", &Fuzzer::trace},
      {"expression", &Fuzzer::expression}};
  for (const std::string_view argument : std::span(*values, *count)) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--parser=")) plumbline::parser = parsers.at(value);
    if (argument.starts_with("--sound="))
      plumbline::fuzzer = std::make_unique<Fuzzer>(std::string(value));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    (*plumbline::fuzzer.*plumbline::parser)({data, size});
  } catch (const plumbline::Error&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
