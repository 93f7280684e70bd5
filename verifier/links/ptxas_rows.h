#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "links/links.h"
#include "readers/cubin/machine_code.h"
#include "readers/ptx/ptx_code.h"

namespace plumbline {

/// Whether a cubin's chain is the predicted one.
bool is_as_predicted(const Chain& seen, const PredictedRow& row, bool with_names);

/// Writes a function's line table as every known ptxas does, faults included, from the locations
/// of its PTX in the order of the machine code. docs/limitations.md gives the method.
class PtxasRows {
 public:
  /// `chains` keeps what it makes.
  PtxasRows(const Function& cubin, const Function& ptx, std::deque<Chain>& chains);

  /// For machine code at `offset` that came from `source`. Nothing if the row before runs on.
  /// `seen` is the cubin's row there, and decides only where ptxas is known to do either.
  std::optional<PredictedRow> add(uint64_t offset, const Instruction& source, const Chain* seen);
  /// For a row that cannot be predicted, since it is of a callee that ptxas inlined.
  void add_foreign(const Chain* row);

 private:
  struct Written {
    const Chain* chain = nullptr;
    Mechanisms faults;
    bool has_repeats = false;
  };
  /// A caller: the number that ptxas gives its row, or 0.
  struct Context {
    size_t number = 0;
    Mechanisms faults;
  };

  void write_prologue();
  void write_entry(uint32_t loc);
  bool is_row(const Chain* seen, const Chain& row) const;
  bool repeats_call(uint32_t loc, Context caller, const Chain* seen) const;
  Context context_of(uint32_t loc);
  Context write_call(uint32_t loc, Context caller, bool is_first);
  /// For each location, whether it gets a row or not.
  void enter(const Frame& frame, Context caller);
  /// Sets the registers of the line program.
  Written state_at(uint32_t loc, Context caller);
  void write(Written row);

  const Function& cubin_;
  const PtxCode& ptx_;
  std::deque<Chain>& chains_;
  /// Up to sm_89 a file or a context can change without a row, and there is always a prologue.
  bool is_old_writer_;
  /// For each `.loc`, the one that its `inlined_at` means.
  std::vector<std::optional<uint32_t>> calls_;
  /// For each, and for the one in hand: as in PredictedRow.
  std::vector<bool> repeats_;
  bool has_repeats_ = false;
  /// By the text line of a call's `.loc`. ptxas writes its row only once.
  std::unordered_map<uint32_t, Context> contexts_;
  std::vector<Written> rows_;
  /// What holds for the last instruction.
  Written state_;
  /// The rows that it wrote and did not count.
  size_t uncounted_ = 0;
  bool has_begun_ = false;
  uint32_t last_loc_line_ = 0;
  // The last location's context, and the name that it had when that changed.
  size_t entered_context_ = 0;
  const Subprogram* entered_name_ = nullptr;
  /// The number of the true file, since the row of a call kept another.
  std::optional<uint32_t> unset_file_;
  // The registers of the line program.
  const SourcePath* file_ = nullptr;
  uint32_t line_ = 0;
  size_t context_ = 0;
  const Subprogram* name_ = nullptr;
};

}  // namespace plumbline
