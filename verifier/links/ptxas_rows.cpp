#include "links/ptxas_rows.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "model/compare.h"

namespace plumbline {
namespace {

constexpr uint32_t kFirstArchOfNewWriter = 90;
/// A context that is no call's.
constexpr size_t kForeignContext = SIZE_MAX;

/// `inlined_at` means the latest use of its position.
std::vector<std::optional<uint32_t>> calls_of(const std::vector<ptx::Loc>& locs) {
  std::vector<std::optional<uint32_t>> calls(locs.size());
  if (std::ranges::none_of(locs, [](const ptx::Loc& loc) { return loc.inlined_at.has_value(); }))
    return calls;
  std::map<ptx::Position, uint32_t> latest;
  for (uint32_t index = 0; index < locs.size(); ++index) {
    const ptx::Loc& loc = locs[index];
    const auto call = loc.inlined_at ? latest.find(*loc.inlined_at) : latest.end();
    if (index > 0 && loc.text_line == locs[index - 1].text_line) {
      calls[index] = calls[index - 1];
    } else if (call != latest.end()) {
      calls[index] = call->second;
    }
    latest[loc.position] = index;
  }
  return calls;
}

/// A counted line of assembly only happens to have the position of its call.
std::vector<bool> repeats_in(const std::vector<ptx::Loc>& locs,
                             const std::vector<std::optional<uint32_t>>& calls) {
  std::vector<bool> repeats(locs.size());
  for (size_t index = 0; index < locs.size(); ++index) {
    const std::optional<uint32_t> call = calls[index];
    repeats[index] = call && (repeats[*call] || (locs[index].position == locs[*call].position &&
                                                 locs[index].lines_into_assembly == 0));
  }
  return repeats;
}

const Chain* past_repeats(const Chain* chain) {
  while (chain->caller != nullptr && same_position(chain->frame, chain->caller->frame))
    chain = chain->caller;
  return chain;
}

}  // namespace

bool is_as_predicted(const Chain& seen, const PredictedRow& row, bool with_names) {
  const Chain* own = &seen;
  const Chain* other = row.chain;
  for (; own != nullptr && other != nullptr; own = own->caller, other = other->caller) {
    if (row.has_repeats) {
      own = past_repeats(own);
      other = past_repeats(other);
    }
    if (!same_position(own->frame, other->frame) ||
        (with_names && own->caller != nullptr && !same_linkage_name(own->frame, other->frame)))
      return false;
  }
  return own == other;
}

PtxasRows::PtxasRows(const Function& cubin, const Function& ptx, std::deque<Chain>& chains)
    : cubin_(cubin),
      ptx_(*code_as<PtxCode>(ptx)),
      chains_(chains),
      is_old_writer_(code_as<cubin::MachineCode>(cubin)->arch < kFirstArchOfNewWriter),
      calls_(calls_of(ptx_.function().locs)),
      repeats_(repeats_in(ptx_.function().locs, calls_)) {
  const auto& code = *code_as<cubin::MachineCode>(cubin);
  for (const Chain* row : code.rows_before) add_foreign(row);
  if (!is_old_writer_) uncounted_ = std::min(code.repeated_rows, rows_.size());
  has_begun_ = false;
}

void PtxasRows::add_foreign(const Chain* row) {
  has_begun_ = true;
  last_loc_line_ = 0;
  unset_file_.reset();
  entered_context_ = context_ = row->caller != nullptr ? kForeignContext : 0;
  write({row});
}

void PtxasRows::write(Written row) {
  file_ = row.chain->frame.file;
  line_ = row.chain->frame.line;
  rows_.push_back(row);
}

void PtxasRows::enter(const Frame& frame, Context caller) {
  if (std::exchange(entered_context_, caller.number) != caller.number)
    entered_name_ = frame.subprogram;
}

PtxasRows::Written PtxasRows::state_at(uint32_t loc, Context caller) {
  const Frame& frame = ptx_.frame_of_loc(loc);
  if (std::exchange(context_, caller.number) != caller.number) name_ = entered_name_;
  // ptxas believes that it has set the file, and so does not set it until another comes.
  if (ptx_.function().locs[loc].position.file != unset_file_) unset_file_.reset();
  const SourcePath* file = file_ = unset_file_ ? file_ : frame.file;
  Chain chain{{cubin_.debug.subprogram, file, frame.line}};
  Mechanisms faults = caller.faults;
  if (file->normal != frame.file->normal) faults.add(Mechanism::kFileKept);
  bool has_repeats = has_repeats_;
  if (caller.number != 0) {
    const Written& call = rows_[caller.number - 1];
    chain.caller = call.chain;
    chain.frame.subprogram = name_;
    faults = faults + call.faults;
    has_repeats = has_repeats || call.has_repeats;
    if (name_ != frame.subprogram) faults.add(Mechanism::kNameKept);
  }
  return {&chains_.emplace_back(chain), faults, has_repeats};
}

PtxasRows::Context PtxasRows::write_call(uint32_t loc, Context caller, bool is_first) {
  const Frame& frame = ptx_.frame_of_loc(loc);
  enter(frame, caller);
  Mechanisms faults;
  if (is_first || frame.line != line_) {
    if (context_ == caller.number && file_ != nullptr && file_->normal != frame.file->normal)
      unset_file_ = ptx_.function().locs[loc].position.file;
    write(state_at(loc, caller));
  } else {
    faults.add(Mechanism::kCallRowOmitted);
  }
  if (ptx_.function().locs[loc].lines_into_assembly != 0) faults.add(Mechanism::kCallShadowed);
  if (uncounted_ > 0) faults.add(Mechanism::kEntryRowRepeated);
  return {rows_.size() - uncounted_, faults};
}

/// Writes the rows of the calls above `loc` that have none yet, from the outermost.
PtxasRows::Context PtxasRows::context_of(uint32_t loc) {
  const std::vector<ptx::Loc>& locs = ptx_.function().locs;
  std::vector<uint32_t> unwritten;
  Context caller;
  for (std::optional<uint32_t> call = calls_[loc]; call; call = calls_[*call]) {
    if (const auto known = contexts_.find(locs[*call].text_line); known != contexts_.end()) {
      caller = known->second;
      break;
    }
    unwritten.push_back(*call);
  }
  // By file and line.
  std::map<std::pair<uint32_t, uint32_t>, Context> first_uses;
  for (size_t left = unwritten.size(); left > 0; --left) {
    const ptx::Loc& call = locs[unwritten[left - 1]];
    const Context own = write_call(unwritten[left - 1], caller, left == unwritten.size());
    caller = first_uses.try_emplace({call.position.file, call.position.line}, own).first->second;
    caller.faults =
        caller.faults +
        (own.number == caller.number ? own.faults : Mechanisms{Mechanism::kFirstUseOfCall});
    contexts_[call.text_line] = caller;
  }
  return caller;
}

void PtxasRows::write_prologue() {
  const Frame& first = ptx_.frame_of_loc(0);
  enter(first, {});
  if (first.line != 0) write(state_at(0, {}));
}

/// Where the very first instruction has a location, its row stands for the prologue's.
void PtxasRows::write_entry(uint32_t loc) {
  const Frame& frame = ptx_.frame_of_loc(loc);
  const Context caller = rows_.empty() ? Context() : context_of(loc);
  enter(frame, caller);
  Written row = state_at(loc, caller);
  if (calls_[loc]) {
    if (caller.number == 0) row.faults.add(Mechanism::kEntryRowRepeated);
    write(row);
    ++uncounted_;
  }
  write(row);
}

/// A callee with the line number of its call, such as a lambda, may get that call's row at a later
/// use too. The registers go on as if it had its own.
bool PtxasRows::repeats_call(uint32_t loc, Context caller, const Chain* seen) const {
  if (caller.number == 0 || seen == nullptr || repeats_[loc]) return false;
  const Chain* call = rows_[caller.number - 1].chain;
  return ptx_.frame_of_loc(loc).line == call->frame.line && same_positions(seen, call);
}

bool PtxasRows::is_row(const Chain* seen, const Chain& row) const {
  return seen != nullptr && (cubin_.debug.has_bare_rows ? same_position(seen->frame, row.frame)
                                                        : same_positions(seen, &row));
}

std::optional<PredictedRow> PtxasRows::add(uint64_t offset, const Instruction& source,
                                           const Chain* seen) {
  if (!source.has_line()) return std::nullopt;
  const uint32_t loc = ptx_.function().instructions[source.index].locs_before - 1;
  const auto predicted = [&](const Written& row) {
    return PredictedRow{offset, &source, row.chain, row.faults, row.has_repeats || has_repeats_};
  };
  has_repeats_ = repeats_[loc];
  const uint32_t text_line = ptx_.function().locs[loc].text_line;
  if (std::exchange(last_loc_line_, text_line) == text_line) return predicted(state_);
  if (!std::exchange(has_begun_, true)) {
    if (!is_old_writer_ && offset == cubin_.begin) {
      write_entry(loc);
      return predicted(state_ = rows_.back());
    }
    write_prologue();
  }
  const Frame& frame = ptx_.frame_of_loc(loc);
  const size_t rows_before = rows_.size();
  const Context caller = context_of(loc);
  const std::pair entered_before(entered_context_, entered_name_);
  enter(frame, caller);
  if (frame.line != line_) {
    write(state_at(loc, caller));
    if (repeats_call(loc, caller, seen)) {
      rows_.back() = rows_[caller.number - 1];
      rows_.back().faults.add(Mechanism::kCallRowOmitted);
    }
    return predicted(state_ = rows_.back());
  }
  const bool follows_call = rows_.size() > rows_before;
  if (is_old_writer_ && !follows_call) {
    // It writes such a row as a rule, but leaves some out at the start of a block.
    const std::pair registers_before(context_, name_);
    const Written own = state_at(loc, caller);
    const bool is_omitted =
        state_.chain != nullptr && !is_row(seen, *own.chain) && is_row(seen, *state_.chain);
    if (!is_omitted) return predicted(state_ = own);
    // It has then not seen the location at all, and takes the next one's name.
    std::tie(entered_context_, entered_name_) = entered_before;
    std::tie(context_, name_) = registers_before;
    state_.faults.add(Mechanism::kRowOmitted);
    return predicted(state_);
  }
  state_ = rows_.back();
  if (!same_chain(state_.chain, source.chain))
    state_.faults.add(follows_call ? Mechanism::kCallRowOmitted : Mechanism::kRowOmitted);
  return predicted(state_);
}

}  // namespace plumbline
