#include "step/comparison.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "model/compare_types.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

/// The least tolerance, in units of the last place.
constexpr uint64_t kFloatSlack = 4;
constexpr size_t kLinesNamed = 12;

bool is_same_float(long double wanted, const Scalar& found, interpreter::Type format,
                   double tolerance) {
  const uint64_t bits = interpreter::float_bits(format, wanted);
  wanted = interpreter::float_value(format, bits);
  if (std::isnan(wanted) || std::isnan(found.number))
    return std::isnan(wanted) && std::isnan(found.number);
  if (wanted == found.number) return true;
  if (std::isinf(wanted) || std::isinf(found.number)) return false;
  // Near 0, any small integer would pass for a float; and a half has too few places to spare one.
  const bool has_slack = wanted != 0 && format.bits > 16;
  return (has_slack && std::max(bits, found.bits) - std::min(bits, found.bits) <= kFloatSlack) ||
         std::fabs(wanted - found.number) <= tolerance * std::fabs(wanted);
}

bool is_as_traced(const TracedValue& wanted, const Scalar& found, double tolerance) {
  if (found.presence != Presence::kPresent) return false;
  if (!wanted.number) return wanted.text == found.text;
  return found.format ? is_same_float(*wanted.number, found, *found.format, tolerance)
                      : *wanted.number == found.number;
}

struct Reading {
  Value value;
  Scalar scalar;
  bool is_right = false;
};

/// The debugger prints each member of a union, so the right one is there to be read.
Reading read_for(const TracedValue& wanted, const FrameView& view, double tolerance) {
  const auto reading_of = [&](const Value& value) {
    const Scalar scalar = view.read(value);
    return Reading{value, scalar, is_as_traced(wanted, scalar, tolerance)};
  };
  Reading whole = reading_of(view.evaluate(wanted.expression));
  if (!whole.value.is_present() || whole.value.type == nullptr ||
      whole.value.type->kind != DebugType::Kind::kUnion)
    return whole;
  std::vector<std::string> texts;
  for (const Member& member : whole.value.type->members) {
    Reading part = reading_of(view.member_of(whole.value, member));
    if (part.is_right) return part;
    if (part.scalar.presence == Presence::kPresent)
      texts.push_back(member.name + " = " + part.scalar.text);
  }
  whole.scalar = {texts.empty() ? Presence::kUnwritten : Presence::kPresent,
                  "{" + abbreviate(join(texts, ", "), 200) + "}", 0, NAN};
  return whole;
}

std::string whereabouts_of(const Value& value) {
  if (value.location == nullptr) return "";
  const bool is_through_pointer =
      std::ranges::any_of(value.path, [](const auto& one) { return one.second == nullptr; });
  std::string text =
      fmt::format("; the debugger looks {} {}", is_through_pointer ? "through" : "in",
                  describe(value.location->storage));
  if (is_through_pointer && value.space == ptx::Space::kShared) text += ", into shared memory";
  if (!is_through_pointer && value.bit_offset != 0)
    text += ", at its " + offset_text(value.bit_offset);
  return text;
}

Discrepancy discrepancy_of(const TracedValue& wanted, const Reading& reading, uint32_t hit) {
  using enum Discrepancy::Kind;
  const auto& [value, scalar, is_right] = reading;
  Discrepancy seen{.name = wanted.expression.root(),
                   .variable = value.variable,
                   .location = value.location,
                   .path = value.path,
                   .expects_boolean = wanted.is_boolean,
                   .shows_zero = scalar.presence == Presence::kPresent && scalar.number == 0,
                   .shows_unwritten = scalar.presence == Presence::kUnwritten};
  std::string shown = "prints " + scalar.text;
  std::string reason = whereabouts_of(value);
  if (scalar.presence == Presence::kUnwritten) shown = "prints storage that was never written";
  if (scalar.presence == Presence::kUnreadable) shown = "gives an error (" + scalar.text + ")";
  if (scalar.presence == Presence::kNoSuchName || scalar.presence == Presence::kOptimisedOut) {
    seen.kind = scalar.presence == Presence::kNoSuchName ? kVariableMissing : kValueUnavailable;
    shown = seen.kind == kVariableMissing ? "is not known" : "prints <optimized out>";
    reason = "; " + scalar.text;
  }
  seen.message = fmt::format("`{}` should be {}{}, but {}{}", wanted.key, wanted.text,
                             hit != 1 ? fmt::format(" at hit {}", hit) : "", shown, reason);
  return seen;
}

/// Of the hits of one line, the first stands for those that are at fault in the same way.
std::string likeness_of(const TracedStop& stop, const Discrepancy& seen) {
  const std::string_view key =
      seen.name.empty() ? "" : std::string_view(seen.message).substr(0, seen.message.find("` "));
  return fmt::format("{}:{} {} {} {} {} {} {} {} {}", stop.file, stop.line, key,
                     static_cast<int>(seen.kind), static_cast<const void*>(seen.location),
                     seen.shows_zero, seen.shows_unwritten, seen.is_cleared, seen.has_jumped_in,
                     seen.unchanged_since != 0);
}

Omission omission_of_lines(const std::set<std::pair<std::string, uint32_t>>& lines,
                           std::string reason) {
  std::vector<std::string> names;
  for (const auto& [file, line] : lines) {
    if (names.size() < kLinesNamed) names.push_back(fmt::format("{}:{}", base_name(file), line));
  }
  if (lines.size() > names.size())
    names.push_back(fmt::format("{} more", lines.size() - names.size()));
  return {Gap::kStopLeftOut, "the values at " + join(names, ", "), std::move(reason)};
}

}  // namespace

Comparison::Comparison(Trace trace, Debuggee& debuggee)
    : trace_(std::move(trace)), debuggee_(debuggee) {
  for (size_t index = 0; index < trace_.stops.size(); ++index)
    waiting_.emplace(std::pair(trace_.stops[index].line, trace_.stops[index].hit), index);
}

const Chain* Comparison::chain_of(std::span<const SourceFrame> frames) {
  const Chain* chain = nullptr;
  for (size_t depth = std::min(frames.size(), kChainDepthLimit / 2); depth-- > 0;) {
    if (frames[depth].position.file != nullptr) chain = pool_.chain(frames[depth].position, chain);
  }
  return chain;
}

void Comparison::compare(const TracedValue& wanted, const Halt& halt, Visit& visit,
                         std::vector<Mismatch>& mismatches) {
  const Reading earlier = read_for(wanted, halt.ptx, trace_.tolerance);
  // The cubin would only hide that fault, behind <optimized out>.
  const bool names_no_register =
      earlier.value.location != nullptr && !earlier.value.location->storage.is_declared;
  const Reading shown = names_no_register ? earlier : read_for(wanted, halt.last, trace_.tolerance);
  if (shown.scalar.presence == Presence::kNotUnderstood)
    return visit.omissions.push_back(
        {Gap::kExpressionUnknown, "the value of " + wanted.key, shown.scalar.text});
  if (shown.scalar.presence != Presence::kOptimisedOut) ++visit.compared;
  const std::pair<const Variable*, std::string_view> key(earlier.value.variable, wanted.key);
  if (earlier.is_right)
    last_right_[key] = {earlier.value.location, earlier.scalar.bits, halt.breakpoint.line};
  if (shown.is_right) return;
  const bool is_in_ptx = !earlier.is_right && earlier.scalar.presence == shown.scalar.presence;
  Discrepancy seen = discrepancy_of(wanted, is_in_ptx ? earlier : shown, halt.hit);
  seen.chain = halt.chain;
  if (const std::optional<uint32_t> call = (is_in_ptx ? halt.ptx : halt.last).frame().call)
    seen.calls = {*call};
  const auto& on_line = debuggee_.function(*halt.ptx.frame().machine->routine).calls_on_line;
  if (const auto others = on_line.find({halt.breakpoint.file, halt.breakpoint.line});
      others != on_line.end() && halt.hit > 1 && is_in_ptx)
    seen.calls = others->second;
  if (wanted.number && shown.scalar.presence == Presence::kPresent && wanted.key == seen.name)
    mismatches.push_back({wanted.key, *wanted.number, shown.scalar.number});
  if (is_in_ptx) {
    const auto last = last_right_.find(key);
    add_circumstances(
        halt.ptx, earlier.value,
        last != last_right_.end() ? std::optional(last->second) : std::nullopt,
        [&](const FrameView& other) { return read_for(wanted, other, trace_.tolerance).is_right; },
        seen);
  } else {
    add_differences(halt.ptx.frame(), earlier.value, halt.last.frame(), shown.value,
                    halt.breakpoint.origin, seen);
  }
  visit.discrepancies[(is_in_ptx ? halt.ptx : halt.last).frame().function].push_back(
      std::move(seen));
}

void Comparison::note_swaps(const std::vector<Mismatch>& mismatches) {
  std::map<std::pair<long double, long double>, std::string_view> by_values;
  for (const auto& [name, wanted, shown] : mismatches) {
    if (std::isnan(wanted) || std::isnan(shown)) continue;
    if (const auto other = by_values.find({shown, wanted}); other != by_values.end()) {
      swaps_.emplace(name, other->second);
      swaps_.emplace(other->second, name);
    }
    by_values.emplace(std::pair(wanted, shown), name);
  }
}

void Comparison::complete(const TracedStop& stop, Discrepancy& seen) const {
  seen.stops_in_assembly = debuggee_.stops_in_assembly(stop.file, stop.line);
  const auto other = swaps_.find(seen.name);
  if (other == swaps_.end()) return;
  seen.swapped_with = other->second;
  seen.message += fmt::format("; it seems to be swapped with `{}`", other->second);
}

void Comparison::at_stop(interpreter::Thread& thread, const Breakpoint& breakpoint, uint32_t hit) {
  for (auto [one, end] = waiting_.equal_range({breakpoint.line, hit}); one != end; ++one) {
    const TracedStop& stop = trace_.stops[one->second];
    if (!share_trailing_components(stop.file, breakpoint.file->normal)) continue;
    const DebuggedFunction& function = debuggee_.function(*thread.frame().routine);
    const std::vector<SourceFrame> frames = debuggee_.backtrace(thread, Stage::kPtx);
    const Chain* chain = chain_of(frames);
    Visit& visit = visits_[one->second];
    visit.discrepancies[function.ptx];
    if (function.cubin != nullptr) visit.discrepancies[function.cubin];
    if (function.cubin != nullptr && !breakpoint.address) {
      visit.is_passed_over = true;
      visit.discrepancies[function.cubin].push_back(
          {.kind = Discrepancy::Kind::kStopMissed,
           .message = "the cubin has no code on this line of the PTX",
           .chain = chain,
           .only_jumps = breakpoint.only_jumps});
      continue;
    }
    const Halt halt{
        {thread, frames.front()},
        {thread, debuggee_.backtrace(thread, Stage::kCubin, breakpoint.address).front()},
        breakpoint,
        chain,
        hit};
    std::vector<Mismatch> mismatches;
    for (const TracedValue& wanted : stop.values) compare(wanted, halt, visit, mismatches);
    note_swaps(mismatches);
  }
}

Discrepancy Comparison::missed(const TracedStop& stop, uint32_t count) {
  const SourcePath* file = debuggee_.find_source(stop.file);
  std::string message = fmt::format("the thread stops on this line {}, and so has no hit {}",
                                    count == 1 ? "once" : counted(count, "time"), stop.hit);
  if (count == 0)
    message = file != nullptr ? "the thread never stops on this line" : "no code is in this file";
  return {
      Discrepancy::Kind::kStopMissed, message,
      pool_.chain({nullptr, file != nullptr ? file : pool_.path(stop.file), stop.line}, nullptr)};
}

void Comparison::apply_seal(Discrepancies& discrepancies) const {
  if (trace_.seal.empty() || trace_.seal != seal_of(trace_, debuggee_.outline_of_run())) return;
  for (auto& [function, all] : discrepancies) {
    for (Discrepancy& seen : all) seen.was_right = function->stage == Stage::kPtx;
  }
}

Comparison::Result Comparison::finish(const HitCounts& counts) {
  Result result{{{&debuggee_.kernel(), {}}}};
  std::multimap<uint32_t, HitCounts::const_pointer> by_line;
  for (const auto& entry : counts) by_line.emplace(entry.first.second, &entry);
  std::map<std::string, std::set<std::pair<std::string, uint32_t>>> left_out;
  for (const LineLeftOut& line : trace_.left_out)
    left_out[line.reason].emplace(line.file, line.line);
  std::set<std::string> reported;
  for (size_t index = 0; index < trace_.stops.size(); ++index) {
    const TracedStop& stop = trace_.stops[index];
    uint32_t count = 0;
    for (auto [one, end] = by_line.equal_range(stop.line); one != end; ++one)
      count +=
          share_trailing_components(stop.file, one->second->first.first) ? one->second->second : 0;
    const auto [known, is_missed] = visits_.try_emplace(index);
    Visit& visit = known->second;
    if (stop.hits && (stop.hits != count || visit.is_passed_over)) {
      left_out["the oracle came there another number of times"].emplace(stop.file, stop.line);
      continue;
    }
    if (is_missed) visit.discrepancies[&debuggee_.kernel()].push_back(missed(stop, count));
    result.stops += static_cast<size_t>(!is_missed);
    result.values += visit.compared;
    result.omissions.insert(result.omissions.end(), visit.omissions.begin(), visit.omissions.end());
    for (auto& [function, all] : visit.discrepancies) {
      for (Discrepancy& seen : all) complete(stop, seen);
      std::ranges::copy_if(
          all, std::back_inserter(result.discrepancies[function]),
          [&](const Discrepancy& seen) { return reported.insert(likeness_of(stop, seen)).second; });
    }
  }
  apply_seal(result.discrepancies);
  for (const auto& [reason, lines] : left_out)
    result.omissions.push_back(omission_of_lines(lines, reason));
  return result;
}

}  // namespace plumbline::step
