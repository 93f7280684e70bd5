#include "step/session.h"

#include <cmath>
#include <set>
#include <utility>

#include "support/json_output.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

/// Each stop counts as one too.
constexpr size_t kLeafLimit = 2'000'000;

/// The last number after a colon, which goes with it.
std::optional<uint32_t> take_last_number(std::string_view& text) {
  const size_t colon = text.rfind(':');
  const std::optional<uint32_t> number =
      colon != std::string_view::npos ? number_in<uint32_t>(text.substr(colon + 1)) : std::nullopt;
  if (number) text = text.substr(0, colon);
  return number;
}

/// As JSON. An enumerator is written as its number.
std::string traced_text(const Scalar& scalar) {
  if (scalar.format) return std::isfinite(scalar.number) ? scalar.text : to_text(scalar.text, -1);
  if (scalar.text == "true" || scalar.text == "false") return scalar.text;
  return scalar.number < 0 ? std::to_string(static_cast<int64_t>(scalar.number))
                           : std::to_string(static_cast<uint64_t>(scalar.number));
}

}  // namespace

BreakRequest read_break(std::string_view text) {
  std::string_view file = text;
  const std::optional<uint32_t> last = take_last_number(file);
  const std::optional<uint32_t> before = take_last_number(file);
  if (!last || last == 0U || before == 0U || file.empty())
    fail("--break takes SOURCE:LINE or SOURCE:LINE:HIT, not '{}'", text);
  return {normal_path(file), before.value_or(*last), before ? *last : 1};
}

Session::Session(const StepOptions& options, Debuggee& debuggee, const CubinFile* cubin,
                 Comparison* comparison, Listing& listing)
    : options_(options),
      debuggee_(debuggee),
      cubin_(cubin),
      comparison_(comparison),
      listing_(listing) {
  if (!options.breakpoint.empty()) request_ = read_break(options.breakpoint);
}

const std::vector<bool>& Session::stops_in(const interpreter::Routine& routine) {
  if (routine_ != &routine) function_ = &debuggee_.function(routine);
  routine_ = &routine;
  return function_->has_breakpoint;
}

bool Session::at_stop(interpreter::Thread& thread) {
  if (comparison_ == nullptr) listing_.add_printed(std::exchange(thread.block().printed, ""));
  for (auto [one, end] = function_->breakpoints.equal_range(thread.frame().at); one != end; ++one) {
    const Breakpoint& breakpoint = one->second;
    uint32_t*& counter = counters_[&breakpoint];
    if (counter == nullptr) counter = &hits_[{breakpoint.file->normal, breakpoint.line}];
    const uint32_t hit = ++*counter;
    if (comparison_ != nullptr) comparison_->at_stop(thread, breakpoint, hit);
    // A debugger does not stop where the cubin has no code.
    if (function_->cubin != nullptr && !breakpoint.address) continue;
    if (!breakpoint.is_on_heading) show_and_record(thread, breakpoint, hit);
    if (request_ && !has_halted_ && request_->line == breakpoint.line && request_->hit == hit &&
        share_trailing_components(request_->file, breakpoint.file->normal))
      halt(thread, breakpoint.address, false);
  }
  return !has_halted_ || comparison_ != nullptr || !options_.record.empty() ||
         options_.writes_arrays;
}

void Session::show_and_record(interpreter::Thread& thread, const Breakpoint& breakpoint,
                              uint32_t hit) {
  const bool shows = comparison_ == nullptr && !request_;
  if (!shows && options_.record.empty()) return;
  const std::vector<SourceFrame> frames =
      debuggee_.backtrace(thread, Stage::kCubin, breakpoint.address);
  const std::vector<Leaf> leaves = leaves_of(FrameView(thread, frames.front()));
  leaves_ += leaves.size() + frames.size() + 1;
  if (leaves_ > kLeafLimit)
    fail(
        "the stops have more than the limit of {} values to show; give a smaller input, --break or "
        "--expect",
        kLeafLimit);
  if (shows) listing_.add_stop(frames, leaves);
  if (options_.record.empty()) return;
  TracedStop& stop = recorded_.emplace_back(
      TracedStop{debuggee_.short_path_of(*breakpoint.file), breakpoint.line, hit});
  std::set<std::string_view> keys;
  for (const Leaf& leaf : leaves) {
    if (!leaf.is_pointer && keys.insert(leaf.key).second &&
        leaf.scalar.presence == Presence::kPresent)
      stop.values.push_back({.key = leaf.key, .text = traced_text(leaf.scalar)});
  }
}

void Session::halt(interpreter::Thread& thread, std::optional<uint64_t> address, bool has_trapped) {
  if (std::exchange(has_halted_, true)) return;
  listing_.add_backtrace(thread, debuggee_.backtrace(thread, Stage::kCubin, address));
  if (options_.core.empty()) return;
  GpuState state = cubin_->state_of(thread, debuggee_, address);
  state.has_trapped = has_trapped;
  replace_file(options_.core, core_file_of(state));
}

void Session::require_halted() const {
  if (has_halted_ || (!request_ && options_.core.empty())) return;
  if (!request_) fail("--core: the kernel does not trap, so give --break to say where");
  fail("--break {}: thread {} {}", options_.breakpoint, options_.thread,
       request_->hit == 1 ? "never stops on that line" : "does not stop on that line so often");
}

}  // namespace plumbline::step
