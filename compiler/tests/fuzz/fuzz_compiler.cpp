// For libFuzzer. An input is Python. If its first line is `# KERNEL ARGUMENTS`, that kernel is
// compiled too. Any exception but Diagnostic and Error is a fault.

#include "backends/debug_info.h"
#include "expand/expand.h"
#include "passes/passes.h"
#include "support/error.h"
#include "support/files.h"
#include "syntax/diagnostic.h"
#include "syntax/parse.h"
#include "tileir/writer.h"

namespace plumbline::compiler {
namespace {

void compile(std::string_view text) {
  const TemporaryDirectory scratch;
  const std::string path = path_under(scratch.path(), "input.py");
  write_scratch(path, text);
  const std::string_view heading = text.substr(0, text.find('\n'));
  const size_t gap = heading.find(' ', 2);
  if (!heading.starts_with("# ") || gap == std::string_view::npos) {
    parse_module(read_source_file(path));
    return;
  }
  // By the length, so that inputs try both.
  const bool has_variables = text.size() % 2 == 0;
  Program program = expand({path,
                            std::string(heading.substr(2, gap - 2)),
                            parse_signature(heading.substr(gap + 1)),
                            {},
                            {.arch = "sm_120"},
                            has_variables ? VariableUse::kDescribe : VariableUse::kNone});
  const std::vector<CallSubprogram> subprograms = subprograms_of(program, PathMap({}));
  run_passes(program, {true, true});
  const tileir::Module module = with_debug_info(std::move(program), subprograms, {});
  // The markers of variables are for the lowering to loops, and have no bytecode.
  if (!has_variables) tileir::write_module(module);
}

}  // namespace
}  // namespace plumbline::compiler

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    plumbline::compiler::compile({data, size});
  } catch (const plumbline::Error&) {
    return 0;  // A refusal is a right answer.
  } catch (const plumbline::compiler::Diagnostic&) {
    return 0;
  }
  return 0;
}
