#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"
#include "support/process.h"
#include "toolchain/fingerprint.h"

namespace plumbline {

constexpr std::string_view kDefaultArch = "sm_120";

/// tileiras's exit codes for bytecode that it finds invalid, and for any failure after that.
constexpr int kInvalidBytecode = 3;
constexpr int kFailedToCompile = 5;

struct AssemblyRequest {
  std::string arch;
  Mode mode = Mode::kNone;
  /// Full mode always has 0.
  std::optional<int> optimisation_level;
  /// Keep what tileiras hands to ptxas.
  bool keeps_ptx = false;
  /// The PTX is a unit for a linker, which may call functions of others.
  bool is_relocatable = false;
  /// Else the usual one.
  std::optional<std::chrono::seconds> time_limit;

  std::vector<std::string> tileiras_flags() const;
  std::vector<std::string> ptxas_flags() const;
};

struct Assembly {
  /// Empty if the assembler gave none.
  std::optional<std::string> cubin;
  Completion completion;
  std::optional<std::string> ptx;

  /// Why there is no cubin.
  std::string failure() const {
    return completion.succeeded() ? "wrote no cubin" : completion.summary();
  }
};

/// An assembler: tileiras, with the libnvvm that it loads and the ptxas that it runs.
class Toolchain {
 public:
  /// `name` is a release (`13.4.92`), a mix (`13.4.92,libnvvm=13.3.33`), components alone
  /// (`ptxas=12.9.86`) or the path of a tileiras. Only a path must exist to have a fingerprint.
  explicit Toolchain(std::string name);

  /// This one with another's component.
  Toolchain with(Component component, const Toolchain& donor) const;
  Toolchain only(Component component) const;

  const std::string& name() const { return name_; }
  const Fingerprint& fingerprint() const { return fingerprint_; }
  /// Empty for a component that it does not have, or that a tileiras given by path would not find.
  PerComponent<std::string> files() const;
  /// Differs whenever the output may: the versions, the state of files outside the cache, and for a
  /// tileiras given by path the variables that choose its libraries.
  std::string identity() const;

  bool is_installed() const;
  void install() const;
  /// Throws Error with the command that installs it.
  void require_installed() const;

  /// Throws Error if the bytecode is newer than this tileiras, which may not say so itself.
  void require_to_read(const std::string& bytecode_version) const;
  Assembly assemble_bytecode(std::string_view bytes, const AssemblyRequest& request) const;
  /// With ptxas alone. Several texts are linked by the nvlink beside it.
  Assembly assemble_ptx(std::span<const std::string> texts, const AssemblyRequest& request) const;

 private:
  Toolchain() = default;
  bool is_from_cache(Component component) const {
    return !is_by_path_ && files_[component].empty() && !fingerprint_[component].empty();
  }

  std::string name_;
  /// It finds its other components itself.
  bool is_by_path_ = false;
  Fingerprint fingerprint_;
  /// The files that are not in the cache.
  PerComponent<std::string> files_;
};

}  // namespace plumbline
