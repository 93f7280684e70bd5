#include "step/listing.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace plumbline::step {
namespace {

constexpr size_t kListingWidth = 100;
constexpr size_t kValueIndent = 10;
constexpr size_t kFramesShown = 32;

std::string frame_text(const SourceFrame& frame) {
  const Frame& position = frame.position;
  std::string name = abbreviate(
      position.subprogram != nullptr ? position.subprogram->name : frame.function->symbol, 80);
  if (position.file == nullptr) return name;
  return fmt::format("{} at {}:{}", name, abbreviate(base_name(position.file->normal), 80),
                     position.line);
}

std::string shown_text(const Scalar& scalar) {
  if (scalar.presence == Presence::kPresent) return abbreviate(scalar.text, 80);
  if (scalar.presence == Presence::kOptimisedOut) return "<optimized out>";
  return scalar.presence == Presence::kUnwritten ? "<never written>" : "<" + scalar.text + ">";
}

}  // namespace

std::string chain_text(std::span<const SourceFrame> frames) {
  return join(frames.first(std::min(frames.size(), kFramesShown)), ", from ", frame_text) +
         (frames.size() > kFramesShown ? ", ..." : "");
}

void Listing::add_line(std::string_view line) {
  text_.append(printable(line)).push_back('\n');
}

void Listing::add_printed(std::string_view output) {
  for (const std::string_view line : split_lines(output)) add_line("printf: " + std::string(line));
}

std::string Listing::source_of(const Frame& position) {
  const SourceFile* file =
      position.file != nullptr ? sources_.find(position.file->normal) : nullptr;
  return file != nullptr ? abbreviate(trim(file->line(position.line).value_or("")), 160) : "";
}

void Listing::add_values(std::span<const std::string> items, size_t indent) {
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() && line.size() + item.size() + 2 > kListingWidth)
      add_line(std::exchange(line, ""));
    line += (line.empty() ? std::string(indent, ' ') : ", ") + item;
  }
  if (!line.empty()) add_line(line);
}

void Listing::add_stop(std::span<const SourceFrame> frames, std::span<const Leaf> leaves) {
  const SourceFrame& frame = frames.front();
  const bool has_moved = frames_.size() != frames.size() ||
                         frames_.back().function != frame.function ||
                         frames_.back().call != frame.call;
  frames_.resize(frames.size());
  Shown& shown = frames_.back();
  if (shown.function != frame.function || shown.call != frame.call)
    shown = {frame.function, frame.call};
  if (has_moved) add_line("in " + chain_text(frames));
  std::vector<std::string> changes;
  for (const Leaf& leaf : leaves) {
    if (leaf.scalar.presence != Presence::kPresent) continue;
    if (std::exchange(shown.values[leaf.key], leaf.scalar.text) != leaf.scalar.text)
      changes.push_back(leaf.key + " = " + shown_text(leaf.scalar));
  }
  add_values(changes, kValueIndent);
  add_line(fmt::format("{:>5}  {}", frame.position.line, source_of(frame.position)));
}

void Listing::add_backtrace(interpreter::Thread& thread, std::span<const SourceFrame> frames) {
  for (size_t depth = 0; depth < std::min(frames.size(), kFramesShown); ++depth) {
    const std::string source = source_of(frames[depth].position);
    add_line(fmt::format("#{} {}{}", depth, frame_text(frames[depth]),
                         source.empty() ? "" : " | " + source));
    std::vector<std::string> items;
    for (const Leaf& leaf : leaves_of(FrameView(thread, frames[depth])))
      items.push_back(leaf.key + " = " + shown_text(leaf.scalar));
    add_values(items, 3);
  }
}

}  // namespace plumbline::step
