#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "model/artifact.h"
#include "readers/cubin/elf_image.h"
#include "readers/cubin/line_program.h"

namespace plumbline::cubin {

/// A cubin with debug information holds its PTX, and a line program from addresses into that.
class EmbeddedPtx {
 public:
  EmbeddedPtx(const ElfImage& image, LocationPool& pool);

  const LineTable& table() const { return table_; }

  /// Adds to an instruction what the PTX says that a state of `table()` points at.
  void describe(const LineState* state, Site& instruction);

 private:
  /// The text from that line on.
  std::string_view text_at(const LineState& state);
  Site read(const LineState& state);

  const ElfImage& image_;
  LocationPool& pool_;
  LineTable table_;
  /// Each text's lines, found on first use.
  std::map<const SourcePath*, std::vector<std::string_view>> lines_;
  const LineState* last_state_ = nullptr;
  Site last_;
};

}  // namespace plumbline::cubin
