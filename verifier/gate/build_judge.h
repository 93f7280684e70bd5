#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gate/judge.h"
#include "gate/kept_files.h"

namespace plumbline {

/// Brings builds before a Judge, one after the other, and assembles those that end in bytecode.
class BuildJudge {
 public:
  /// `toolchain` may be null.
  BuildJudge(const CheckOptions& options, const Settings& settings, const Toolchain* toolchain,
             Report& report);

  bool assembles(const BuildInputs& build) const;
  /// The `shared` files are only compared with.
  void add(const BuildInputs& build, std::span<const std::string> shared = {});
  /// After the last.
  void close();

  Judge& judge() { return judge_; }

 private:
  void assemble_and_judge(const Artifact& bytecode, size_t index, const AssemblyCache& cache);
  void account_for_refusal(const Artifact& bytecode, size_t index, const Build& build,
                           const Assembly& assembly);

  const CheckOptions& options_;
  const Settings& settings_;
  const Toolchain* toolchain_;
  Report& report_;
  Judge judge_;
  Ledger& ledger_;
  KeptFiles kept_;
  std::optional<AssemblyCache> cache_;
  /// The architectures and modes that failed, by file and reason.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> refusals_;
};

inline constexpr std::string_view kNothingToKeep =
    "--keep: nothing is assembled; that takes bytecode, no cubin and a --toolchain";

}  // namespace plumbline
