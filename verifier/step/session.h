#pragma once

#include <optional>
#include <string>
#include <vector>

#include "interpreter/machine.h"
#include "step/comparison.h"
#include "step/cubin_file.h"
#include "step/listing.h"
#include "step/step.h"

namespace plumbline::step {

struct BreakRequest {
  std::string file;
  uint32_t line = 0;
  uint32_t hit = 1;
};

/// Throws Error.
BreakRequest read_break(std::string_view text);

/// Does at each stop of the watched thread what the options ask for.
class Session : public interpreter::Watcher {
 public:
  /// `cubin` and `comparison` may be null.
  Session(const StepOptions& options, Debuggee& debuggee, const CubinFile* cubin,
          Comparison* comparison, Listing& listing);

  const std::vector<bool>& stops_in(const interpreter::Routine& routine) override;
  bool at_stop(interpreter::Thread& thread) override;

  /// Shows the frames, and writes the core file if one is wanted.
  void halt(interpreter::Thread& thread, std::optional<uint64_t> address, bool has_trapped);
  /// Throws Error if the thread never came to `--break`.
  void require_halted() const;

  const HitCounts& hits() const { return hits_; }
  const std::vector<TracedStop>& recorded() const { return recorded_; }

 private:
  void show_and_record(interpreter::Thread& thread, const Breakpoint& breakpoint, uint32_t hit);

  const StepOptions& options_;
  Debuggee& debuggee_;
  const CubinFile* cubin_;
  Comparison* comparison_;
  Listing& listing_;
  std::optional<BreakRequest> request_;
  bool has_halted_ = false;

  const interpreter::Routine* routine_ = nullptr;
  const DebuggedFunction* function_ = nullptr;
  HitCounts hits_;
  std::map<const Breakpoint*, uint32_t*> counters_;
  std::vector<TracedStop> recorded_;
  size_t leaves_ = 0;
};

}  // namespace plumbline::step
