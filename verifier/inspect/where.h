#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/address.h"
#include "source/source_finder.h"

namespace plumbline {

/// Turns addresses in a cubin into chains with their source lines, as text for a terminal.
class Locator {
 public:
  /// `file` is a cubin, or holds some; `arch` selects among them. `bytecode` is what they were
  /// assembled from. Both may be empty. Throws Error.
  Locator(const std::string& file, const std::string& arch, const std::string& bytecode,
          std::string source_root);

  struct Answer {
    std::string text;
    bool is_located = false;
  };

  /// Throws Error if the cubin has no such address.
  Answer locate(const Address& address);
  /// Each trap instruction, less the stack check of a debug build.
  std::vector<Address> traps() const;

 private:
  std::string chain_text(std::string_view label, const Chain& chain);
  std::string operation_text(const Artifact& cubin, const Function& function, const Site& site);

  std::vector<Artifact> cubins_;
  std::optional<Artifact> bytecode_;
  SourceFinder sources_;
};

}  // namespace plumbline
