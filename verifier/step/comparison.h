#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/discrepancy.h"
#include "rules/gap.h"
#include "step/circumstances.h"
#include "step/trace.h"
#include "step/values.h"

namespace plumbline::step {

/// How often the thread has stopped on each line, by the normal path of its file.
using HitCounts = std::map<std::pair<std::string, uint32_t>, uint32_t>;

/// Holds the stops of a run to a trace.
class Comparison {
 public:
  struct Result {
    Discrepancies discrepancies;
    Omissions omissions;
    size_t values = 0;
    size_t stops = 0;
  };

  Comparison(Trace trace, Debuggee& debuggee);

  void at_stop(interpreter::Thread& thread, const Breakpoint& breakpoint, uint32_t hit);
  /// After the run. The result points into this.
  Result finish(const HitCounts& counts);

 private:
  /// A scalar variable with a wrong number.
  struct Mismatch {
    std::string_view name;
    long double wanted = 0;
    long double shown = 0;
  };

  /// What was seen at one stop of the trace.
  struct Visit {
    Discrepancies discrepancies;
    Omissions omissions;
    size_t compared = 0;
    /// The cubin has no code on the line.
    bool is_passed_over = false;
  };

  /// The thread at a stop, as the PTX describes it, and as the last stage does.
  struct Halt {
    FrameView ptx;
    FrameView last;
    const Breakpoint& breakpoint;
    const Chain* chain;
    uint32_t hit;
  };

  void compare(const TracedValue& wanted, const Halt& halt, Visit& visit,
               std::vector<Mismatch>& mismatches);
  void note_swaps(const std::vector<Mismatch>& mismatches);
  /// Adds what only the whole run has shown.
  void complete(const TracedStop& stop, Discrepancy& seen) const;
  /// While the trace's seal holds, the PTX is known to have given each value rightly.
  void apply_seal(Discrepancies& discrepancies) const;
  const Chain* chain_of(std::span<const SourceFrame> frames);
  Discrepancy missed(const TracedStop& stop, uint32_t count);

  Trace trace_;
  Debuggee& debuggee_;
  /// Pairs of variables that have shown each other's value, both ways round.
  std::map<std::string_view, std::string_view> swaps_;
  /// Indices into the stops, by line and hit.
  std::multimap<std::pair<uint32_t, uint32_t>, size_t> waiting_;
  std::map<size_t, Visit> visits_;
  std::map<std::pair<const Variable*, std::string_view>, RightReading> last_right_;
  LocationPool pool_;
};

}  // namespace plumbline::step
