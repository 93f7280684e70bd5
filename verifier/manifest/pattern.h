#pragma once

#include <map>
#include <string_view>

#include "manifest/manifest.h"

namespace plumbline {

/// Compares chain patterns with the chains of one function. A field that the function cannot
/// carry is passed over.
class PatternMatcher {
 public:
  /// A line-mode cubin has only linkage names; `earlier`, if given, says whose they are.
  explicit PatternMatcher(const Function* earlier);

  bool matches(const ChainPattern& pattern, const Chain* chain) const;
  /// How far the chain is from matching, to find the nearest.
  double distance(const ChainPattern& pattern, const Chain* chain) const;

 private:
  double distance(const FramePattern& pattern, const Frame& frame) const;

  std::map<std::string_view, const Subprogram*> definitions_;
};

}  // namespace plumbline
