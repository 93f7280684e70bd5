#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/artifact.h"
#include "report/report.h"
#include "source/source_finder.h"

/// A function's debug information, less all that may differ between two equal builds: addresses,
/// order, symbols and the folder of the checkout.
namespace plumbline {

/// Gives each path the fewest last components that tell it from the other paths of its build.
class FileNames {
 public:
  FileNames(std::span<const Artifact* const> base, std::span<const Artifact* const> head);

  std::string name_of(const SourcePath& file) const;

 private:
  void add_build(std::span<const Artifact* const> artifacts);

  /// By base name, where one is not enough.
  std::map<std::string, size_t, std::less<>> components_;
};

struct OutlineFrame {
  std::string name;
  /// As FileNames has it.
  std::string file;
  uint32_t line = 0;
  bool is_of_compiler = false;
  /// The first line of its statement, if the source is at hand; else its own.
  uint32_t statement = 0;

  /// "put helpers.py:4".
  std::string text() const;
};

struct OutlineChain {
  std::vector<OutlineFrame> frames;
  /// A store, an atomic, a print or an assert has it, and those are not optimised away.
  bool has_effect = false;
  /// Some instruction has it that does more than end the function.
  bool has_work = false;
};

struct Outline {
  Mode mode = Mode::kNone;
  /// A digest of the opcodes and the flow.
  std::string code;
  /// By their text, as "put helpers.py:4 < scale kernel.py:9".
  std::map<std::string, OutlineChain> chains;
  std::set<std::string> chains_and_callers;
  std::set<std::string> frames;
  /// As "size: int32".
  std::set<std::string> parameters;
  Share located;
};

Outline outline_of(const Function& function, const FileNames& names, SourceFinder& sources);

}  // namespace plumbline
