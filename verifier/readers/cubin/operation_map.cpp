#include "readers/cubin/operation_map.h"

#include "support/error.h"

namespace plumbline::cubin {
namespace {

constexpr std::string_view kOperationMapSection = ".nv.tileir.debug_line";

}  // namespace

OperationMap::OperationMap(const ElfImage& image, LocationPool& pool)
    : table_(within(kOperationMapSection,
                    [&] { return read_line_table(image.bytes_of(kOperationMapSection), pool); })) {
  for (const auto& [offset, files] : table_.files) {
    for (const SourcePath* file : files) {
      const std::string_view name = file != nullptr ? base_name(file->text) : "";
      if (name.starts_with(".nv.tileir.debug_txt."))
        listings_.try_emplace(file, image.bytes_of(name));
    }
  }
}

const OperationListing::Entry* OperationMap::entry_at(const LineState& state) const {
  const auto listing = listings_.find(state.file);
  return listing != listings_.end() ? listing->second.entry_at(state.line) : nullptr;
}

}  // namespace plumbline::cubin
