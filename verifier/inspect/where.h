#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/stages.h"
#include "inspect/address.h"
#include "inspect/ancestry.h"
#include "source/source_finder.h"

namespace plumbline {

/// Turns addresses into chains with their source lines, and lines into instructions, as text for a
/// terminal.
class Locator {
 public:
  /// The files are stages of one build, and the last stage is asked about. `arch` may be empty, or
  /// selects among cubins. Throws Error.
  Locator(const std::vector<std::string>& files, const std::string& arch, std::string source_root);

  struct Answer {
    std::string text;
    bool is_located = false;
  };

  /// Throws Error if no cubin has such an address.
  Answer locate(const Address& address);
  /// Whether just one function fits it.
  bool can_place(const Address& address) const;
  /// Each run whose chain, or whose origin's, has a frame there.
  Answer list(const SourceLine& source);
  /// Each trap instruction, less the stack check of a debug build.
  std::vector<Address> traps() const;

 private:
  void require_cubins() const;
  const Ancestry& ancestry_of(const Function& function);
  std::string list_in(const Function& function, const SourceLine& source);
  std::string chains_text(const Function& function, const Instruction& instruction, uint64_t place);
  std::string chain_text(std::string_view label, const Chain& chain);

  std::vector<Artifact> artifacts_;
  Stages stages_;
  /// The artifacts of the last stage.
  std::vector<const Artifact*> subjects_;
  /// A file of an earlier stage, if one was given.
  const Artifact* earlier_file_ = nullptr;
  std::map<const Function*, Ancestry> ancestries_;
  SourceFinder sources_;
};

}  // namespace plumbline
