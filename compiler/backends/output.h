#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/faults.h"
#include "loops/lower.h"
#include "toolchain/toolchain.h"

/// From a module that has its debug information to each kind of output.
namespace plumbline::compiler {

/// How a kernel reaches the GPU.
enum class Backend : uint8_t { kTileIr, kLlvm, kNvvm, kCuda };

struct Output {
  /// As `--emit` has it.
  std::string kind;
  Backend backend = Backend::kTileIr;
  std::string arch;
  Mode mode = Mode::kLine;
  loops::SourceFacts source_facts;
  /// The text of each source, by the path that locations give it.
  std::map<std::string, std::string> sources;
  /// The kernel's hint for tileiras.
  std::optional<int> optimisation_level;

  bool describes_variables() const {
    return mode == Mode::kFull && (backend == Backend::kLlvm || backend == Backend::kNvvm);
  }
  /// Whether NVIDIA's tools make it of what plumbc writes.
  bool needs_toolchain() const { return kind == "cubin" || kind == "ptx" || kind == "ltoir"; }
};

/// Throws Error if the back end cannot carry debug information to this architecture.
void require_possible(const Output& output);

/// What plumbc writes itself: bytecode, its text, LLVM IR or CUDA C++.
std::string write_own(const tileir::Module& module, const Output& output, const Fault& fault);

/// The PTX, LTO IR or cubin that the toolchain makes of that.
std::string translate(const std::string& own, const tileir::Module& module, const Output& output,
                      const Toolchain& toolchain);

}  // namespace plumbline::compiler
