#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/architecture.h"
#include "model/function.h"

/// What every reader produces and every rule judges.
namespace plumbline {

/// A fact about how an artifact is encoded that has no other place in the model.
struct Irregularity {
  enum class Kind : uint8_t {
    kListLength,
    kUnknownAttribute,
    kAttributeSurplus,
    kLineOverflow,
    kRepeatedSection,
    kReadersDisagree,
    kSharedSubprogram,
    kUnlistedUnit,
    kFileNumber,
    kDirectiveTooNew,
    kUndefinedSymbol,
    kSharedLineTable,
    kCallFrame,
    kRegisterMap,
  };
  Kind kind;
  std::string detail;
};

/// A program that an artifact says made it.
struct Tool {
  std::string name;
  std::string version;

  bool operator==(const Tool&) const = default;
};

/// How a module flag of LLVM IR merges when modules are linked.
constexpr uint32_t kMergeAsError = 1;

/// What a module of LLVM IR tells the tool that reads it next.
struct ModuleMetadata {
  bool has_debug_nodes = false;
  /// It goes to libNVVM, not to LLVM's own back end.
  bool is_for_nvvm = false;
  /// The `Debug Info Version` flag.
  std::optional<uint32_t> debug_version;
  uint32_t debug_version_merge = 0;
  /// How many numbers each node of `nvvmir.version` has.
  std::vector<size_t> nvvm_version_lengths;

  /// Whether the flag is there, and does not merge as Error.
  bool merges_otherwise() const { return debug_version && debug_version_merge != kMergeAsError; }
};

struct Artifact {
  /// As the user gave it.
  std::string path;
  /// Where it lies in a container: "kernels.o, fatbin 1, sm_90 cubin". Empty for a file of its own.
  std::string member;
  /// Which of the container's fatbins holds it.
  size_t fatbin = 0;
  Stage stage = Stage::kBytecode;
  /// "sm_120a"; empty for bytecode and LLVM IR.
  std::string arch;
  /// Bytecode with locations serves either mode, and says kLine.
  Mode mode = Mode::kNone;
  /// "13.3" for bytecode, "9.4" for PTX.
  std::string format_version;
  std::vector<Tool> tools;
  size_t compile_units = 0;
  /// A linker made it from units that were assembled apart.
  bool is_linked = false;
  /// A cubin that was assembled in one piece, and so shares no function with another.
  bool is_whole_program = false;
  /// The artifact's functions have no instructions, since none of them was asked for.
  bool is_skimmed = false;
  std::optional<ModuleMetadata> module;
  std::vector<Function> functions;
  std::vector<Irregularity> irregularities;
  /// The opcodes and directives that its reader has kept or passed over without knowing them.
  std::vector<std::string> unknown_words;

  /// In LLVM IR and PTX, those of shared memory that have a size.
  std::vector<Storage> shared_symbols;
  LocationPool locations;
  TypeTable types;

  /// The globals that its functions in full mode share.
  std::span<const Variable> globals() const {
    for (const Function& function : functions) {
      if (function.debug.globals != nullptr) return *function.debug.globals;
    }
    return {};
  }

  /// The path, and the member if it is one.
  std::string name() const { return member.empty() ? path : path + " (" + member + ")"; }
};

inline Capabilities capabilities(const Artifact& artifact) {
  return capabilities(artifact.stage, artifact.mode);
}

}  // namespace plumbline
