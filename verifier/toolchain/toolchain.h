#pragma once

#include <optional>
#include <string>

#include "model/artifact.h"
#include "support/process.h"
#include "toolchain/fingerprint.h"

namespace plumbline {

struct Assembly {
  /// Empty if the assembler gave none.
  std::optional<std::string> cubin;
  Completion completion;
};

/// An assembler: tileiras, with the libnvvm that it loads and the ptxas that it runs.
class Toolchain {
 public:
  /// `name` is a release (`13.4.92`), a mix (`13.4.92,libnvvm=13.3.33`) or the path of a tileiras.
  /// A release or a mix need not be installed to have a fingerprint. Components alone
  /// (`ptxas=12.9.86`) have only that.
  explicit Toolchain(std::string name);

  const std::string& name() const { return name_; }
  const Fingerprint& fingerprint() const { return fingerprint_; }
  /// Empty for a component that a tileiras given by path would not find.
  PerComponent<std::string> files() const;

  bool is_installed() const;
  void install() const;
  /// Throws Error with the command that installs it.
  void require_installed() const;

  /// Throws Error if the bytecode is newer than this tileiras, which may not say so itself.
  /// Full mode always has optimisation level 0.
  Assembly assemble(const Artifact& bytecode, const std::string& arch, Mode mode,
                    std::optional<int> optimisation_level = std::nullopt) const;

 private:
  std::string name_;
  bool is_from_cache_ = false;
  Fingerprint fingerprint_;
  /// Of a tileiras given by path.
  PerComponent<std::string> files_;
};

}  // namespace plumbline
