#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"
#include "readers/cubin/embedded_ptx.h"
#include "readers/cubin/inlined_names.h"
#include "readers/cubin/line_table.h"

namespace plumbline::cubin {

/// A section of code, with the chains of its rows.
struct CodeSection {
  uint64_t index = 0;
  /// Each before the ones inside it. An instruction belongs to the innermost.
  std::span<Function> functions;
  /// One for each state of its sequence.
  std::vector<const Chain*> chains;
};

/// `artifact` has a function for each of the image's.
std::vector<CodeSection> code_sections(const ElfImage& image, const LineTable& lines,
                                       const InlinedNames& names, Artifact& artifact);

/// Cuts the code into runs, wherever the row or the mapped operation changes, around each effect,
/// and around the code of each PTX instruction that has a kind.
void add_instructions(const ElfImage& image, const LineTable& lines,
                      const std::shared_ptr<const EmbeddedPtx>& ptx,
                      std::span<const CodeSection> sections, LocationPool& pool, size_t jobs);

}  // namespace plumbline::cubin
