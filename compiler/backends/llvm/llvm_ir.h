#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "loops/module.h"

namespace plumbline::compiler {

/// Who reads the IR next.
enum class LlvmDialect : uint8_t {
  /// LLVM's own back end for PTX.
  kPlain,
  /// libNVVM from sm_100 on.
  kNvvm,
  /// libNVVM before that, which is LLVM 7 with typed pointers.
  kOlderNvvm,
  /// clang, for this machine. Its pointers are typed, which every release reads.
  kHost,
};

/// How a module flag merges when modules are linked.
constexpr uint32_t kMergeAsWarning = 2;

struct LlvmOptions {
  LlvmDialect dialect = LlvmDialect::kPlain;
  Mode mode = Mode::kLine;
  /// The value of the flag `Debug Info Version`. Without it there is no flag.
  std::optional<uint32_t> version_merge;
  /// The text of each source, by its path, for full mode.
  std::map<std::string, std::string> sources;
};

/// As the dialect's other producers have it, since the linker refuses flags that merge differently.
constexpr uint32_t version_merge_of(LlvmDialect dialect) {
  return dialect == LlvmDialect::kNvvm ? kMergeAsError : kMergeAsWarning;
}

/// The symbol of the kernel in kHost, where its own might be one of C's library.
constexpr std::string_view kHostSymbol = "plumbc_kernel";

std::string print_llvm(const loops::Module& module, const LlvmOptions& options);

}  // namespace plumbline::compiler
