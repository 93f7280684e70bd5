#pragma once

#include <string>
#include <vector>

#include "manifest/manifest.h"

/// What a person wrote into a snapshot outlasts its update.
namespace plumbline {

/// Marks each entry as the snapshot's own.
void mark_as_recorded(Manifest& fresh);

/// Moves what a person wrote from `old` into `fresh`, so that `old` keeps only what a snapshot
/// recorded. Returns the anchors among that which no longer resolve.
std::vector<std::string> take_hand_written(Manifest& old, Manifest& fresh);

}  // namespace plumbline
