#include "readers/cubin/machine_code.h"

#include <algorithm>

#include "readers/cubin/opcodes.h"

namespace plumbline::cubin {

std::span<const EmbeddedPtx::Stretch> MachineCode::stretches_from(uint64_t offset) const {
  const std::span<const EmbeddedPtx::Stretch> all = ptx_->stretches(section_);
  return {std::ranges::upper_bound(all, offset, {}, &EmbeddedPtx::Stretch::end), all.end()};
}

size_t MachineCode::work(Index at) const {
  const auto end = at + 1 < runs.size() ? opcodes.begin() + runs[at + 1].first : opcodes.end();
  return std::count_if(opcodes.begin() + runs[at].first, end,
                       [](uint16_t bytes) { return (bytes & kOpcodeBits) != kNoOperation; });
}

std::string MachineCode::outline() const {
  return {reinterpret_cast<const char*>(opcodes.data()), opcodes.size() * sizeof(uint16_t)};
}

}  // namespace plumbline::cubin
