#pragma once

#include <set>
#include <string>

#include "gate/plumbline.h"
#include "limitations/limitation.h"
#include "toolchain/toolchain.h"

namespace plumbline {

/// Saves what a check assembles, as `NAME.sm_120.line.ptx` and `.cubin`. It does nothing without
/// `--keep`.
class KeptFiles {
 public:
  explicit KeptFiles(const CheckOptions& options) : options_(options) {}

  /// Before the builds of each input. Inputs with one name get `-2` and so on.
  void start(const std::string& input);
  /// Throws Error if a file cannot be written, or is an input of the check.
  void save(const Build& build, const Assembly& assembly) const;

 private:
  const CheckOptions& options_;
  std::set<std::string> names_;
  std::string name_;
};

}  // namespace plumbline
