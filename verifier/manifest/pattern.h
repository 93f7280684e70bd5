#pragma once

#include <array>
#include <map>
#include <string_view>

#include "manifest/manifest.h"

namespace plumbline {

/// Whether the front end gives inlined frames no names of their own. From Tile IR that is a fault.
bool leaves_helpers_unnamed(const Function& function, const Function* earlier);

/// Compares chain patterns with the chains of one function. A field that the function cannot
/// carry is passed over.
class PatternMatcher {
 public:
  /// Line-mode PTX and cubins have only linkage names; `earlier`, if given, says whose they are.
  PatternMatcher(const Manifest& manifest, const Function& function, const Function* earlier);

  bool matches(const ChainPattern& pattern, const Chain* chain) const;
  /// For an index: a pattern that matches a chain has one of the chain's keys.
  static size_t key_of(const ChainPattern& pattern);
  std::array<size_t, 3> keys_of(const Chain* chain) const;
  /// How far the chain is from matching, to find the nearest.
  double distance(const ChainPattern& pattern, const Chain* chain) const;

  /// At most that distance, from the lines alone, which is far quicker.
  double least_distance(const ChainPattern& pattern, const Chain* chain) const;

 private:
  /// To the first frame of `link`.
  double distance(const FramePattern& pattern, const Chain& link) const;
  /// The chain's next frame, from its first on, that does not fold into its caller.
  const Chain* unfolded(const Chain* chain) const;

  const Manifest& manifest_;
  /// The function's own subprogram, if its inlined frames have that name for want of their own.
  const Subprogram* stand_in_ = nullptr;
  /// No optimiser has run, so a frame without a column has column 0.
  bool keeps_columns_;
  std::map<std::string_view, const Subprogram*> definitions_;
};

}  // namespace plumbline
