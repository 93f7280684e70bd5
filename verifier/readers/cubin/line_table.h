#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "model/chain.h"
#include "readers/dwarf/line_program.h"

/// What NVIDIA adds to a line program: inline contexts, and changes without a row.
namespace plumbline::cubin {

/// The state that holds from `offset` to the next state's.
struct LineState {
  uint64_t offset = 0;
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  /// If inlined: the call site's index among the sequence's states, plus 1.
  uint32_t caller = 0;
  /// If inlined: the offset of the callee's linkage name in `.debug_str`.
  uint64_t name_offset = 0;
  /// The row's context, or a caller's, names no earlier row. ptxas 12.4 writes such for sm_90.
  bool has_unknown_caller = false;
};

struct LineSequence {
  /// By rising offset. Of several at one offset the last describes the instruction; the others
  /// are call sites.
  std::vector<LineState> states;
  uint64_t end = 0;
};

struct LineTable {
  /// Each program's files by their numbers, by the program's offset. Null for a number with none.
  using Files = std::map<uint64_t, std::vector<const SourcePath*>>;

  /// By code section. Sequences of code that the linker removed are left out.
  std::map<uint64_t, LineSequence> sequences;
  Files files;
};

/// `bytes` are relocated as ElfImage does it.
LineTable read_line_table(std::string_view bytes, LocationPool& pool,
                          const dwarf::PathSections& paths = {});

using SequenceTaker = std::function<void(uint64_t section, const LineSequence&)>;

/// For a table that is too large to keep. File number 0 is an error, unless `file_zero` says what
/// it means. Returns the files.
LineTable::Files for_each_sequence(std::string_view bytes, const dwarf::PathSections& paths,
                                   LocationPool& pool, const SourcePath* file_zero,
                                   const SequenceTaker& take);

/// Finds the state of each instruction of a sequence, for offsets that never fall.
class StateFinder {
 public:
  explicit StateFinder(const LineTable& table, uint64_t section);

  /// Null where the sequence says nothing.
  const LineState* at(uint64_t offset) {
    while (next_ < states().size() && states()[next_].offset <= offset) ++next_;
    return next_ > 0 && offset < sequence_->end ? &states()[next_ - 1] : nullptr;
  }
  /// Where the state that `at` has given for `offset` ends.
  uint64_t end_of_state(uint64_t offset) const {
    if (offset >= sequence_->end) return UINT64_MAX;
    return next_ < states().size() ? std::min(states()[next_].offset, sequence_->end)
                                   : sequence_->end;
  }
  /// Empty if the section has no sequence.
  const std::vector<LineState>& states() const { return sequence_->states; }

 private:
  const LineSequence* sequence_;
  size_t next_ = 0;
};

}  // namespace plumbline::cubin
