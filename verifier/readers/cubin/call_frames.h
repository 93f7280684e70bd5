#pragma once

#include <cstdint>
#include <map>

#include "model/artifact.h"
#include "readers/cubin/cubin_storage.h"

namespace plumbline::cubin {

/// How to find the caller from one instruction. Registers are numbered as the places of the
/// register map.
struct FrameRules {
  /// The frame's base is this register plus the offset. At first it is R1.
  uint64_t base_place = 0x05000001;
  uint64_t base_offset = 0;
  /// How far below the base each of the caller's registers is kept.
  std::map<uint64_t, uint64_t> saved;
};

/// `offset` counts from the address of the function. Throws Error.
FrameRules frame_rules_at(const ElfImage& image, uint64_t function, uint64_t offset);

/// Notes as irregularities where `.debug_frame` does not fit the functions that have DIEs.
/// `artifact` has a function for each of the image's.
void review_call_frames(const ElfImage& image, const StorageIndex& storage, Artifact& artifact);

}  // namespace plumbline::cubin
