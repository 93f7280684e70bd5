#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"
#include "readers/cubin/embedded_ptx.h"
#include "readers/cubin/line_program.h"
#include "readers/cubin/operation_map.h"

namespace plumbline::cubin {

/// Cuts code into sites, wherever the row or the mapped operation changes, around each effect, and
/// around the code of each PTX instruction that has a kind.
class SiteBuilder {
 public:
  SiteBuilder(const ElfImage& image, const LineTable& lines, LocationPool& pool);

  /// `functions` are those of the section, each before the ones inside it. An instruction belongs
  /// to the innermost.
  void add_sites(uint64_t section, std::span<Function> functions);

 private:
  /// The function of each instruction, or null.
  using Owners = std::vector<Function*>;

  std::vector<const Chain*> chains_of(const std::vector<LineState>& states, const Owners& owners);
  const Subprogram* inlined_subprogram(uint64_t name_offset);

  const ElfImage& image_;
  const LineTable& lines_;
  LocationPool& pool_;
  OperationMap map_;
  EmbeddedPtx ptx_;
  std::string_view names_;
  std::unordered_map<uint64_t, const Subprogram*> inlined_;
};

}  // namespace plumbline::cubin
