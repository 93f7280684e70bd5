#pragma once

#include "model/artifact.h"
#include "readers/cubin/cubin_storage.h"

namespace plumbline::cubin {

/// Notes as irregularities where `.debug_frame` does not fit the functions that have DIEs.
/// `artifact` has a function for each of the image's.
void review_call_frames(const ElfImage& image, const StorageIndex& storage, Artifact& artifact);

}  // namespace plumbline::cubin
