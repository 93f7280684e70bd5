#include "inspect/frame_namer.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "manifest/pinned_code.h"
#include "support/text.h"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kFarthestAnchor = 32;

/// A relative path that climbs to `/` is an absolute one in disguise.
bool share_a_directory(const fs::path& left, const fs::path& right) {
  const fs::path below_left = fs::weakly_canonical(left).relative_path();
  const fs::path below_right = fs::weakly_canonical(right).relative_path();
  return !below_left.empty() && !below_right.empty() && *below_left.begin() == *below_right.begin();
}

/// JSON cannot hold other bytes than UTF-8, so such a field is left out.
std::optional<std::string> if_writable(const std::string& text) {
  if (text.empty() || printable(text) != text) return std::nullopt;
  return text;
}

}  // namespace

FrameNamer::FrameNamer(std::span<const Artifact* const> artifacts, const std::string& root,
                       const std::string& source_root)
    : finder_(source_root) {
  const auto add_paths = [&](const Chain* chain) {
    for (const Frame* frame : frames_of(chain)) paths_.insert(frame->file->normal);
  };
  for (const Artifact* artifact : artifacts) {
    for (const Function& function : artifact->functions) {
      for (const Chain* chain : distinct_chains(function)) add_paths(chain);
      for (const Scope& scope : function.debug.inlined_calls()) {
        const Chain call = pinned_chain(scope);
        add_paths(&call);
      }
    }
  }
  for (const std::string& path : paths_) add_file(path, root);
}

void FrameNamer::add_file(const std::string& path, const std::string& root) {
  const SourceFile* file = finder_.find(path);
  const fs::path found = file != nullptr ? fs::absolute(file->path()) : fs::path();
  const std::string name =
      file != nullptr && share_a_directory(found, root) ? fs::relative(found, root) : "";
  if (!if_writable(name) || !share_trailing_components(name, path)) {
    unlisted_.push_back(path);
    return;
  }
  if (listed_.emplace(name, file).second) anchors_.add_source(name, *file);
  names_.emplace(path, name);
}

std::string FrameNamer::shortest_distinct_end(const std::string& path) const {
  std::string end(base_name(path));
  const auto is_confused = [&](const std::string& other) {
    return other != path && share_trailing_components(end, other);
  };
  while (end.size() + 1 < path.size() && std::ranges::any_of(paths_, is_confused)) {
    end = path.substr(path.rfind('/', path.size() - end.size() - 2) + 1);
  }
  return end;
}

std::optional<FramePattern> FrameNamer::anchored(const std::string& function, const Frame& frame,
                                                 uint32_t line) {
  const auto listed = names_.find(frame.file->normal);
  if (listed == names_.end()) return std::nullopt;
  const bool is_heading = frame.subprogram != nullptr && frame.subprogram->line == line;
  const std::optional<std::string> anchor =
      anchors_.anchor_for(function, *listed_.at(listed->second), line, is_heading);
  if (!anchor) return std::nullopt;
  used_.insert(listed->second);
  return anchors_.resolve(*anchor);
}

FramePattern FrameNamer::pattern_after(const Frame& frame, uint32_t lines) {
  FramePattern pattern{.file = if_writable(shortest_distinct_end(frame.file->normal)),
                       .line = frame.line};
  const auto listed = names_.find(frame.file->normal);
  // A blank line has no text to be known by, so the code above it stands in.
  for (; listed != names_.end() && pattern.anchor.empty() &&
         lines < std::min(frame.line, kFarthestAnchor);
       ++lines) {
    for (const SourceFunction* holder :
         listed_.at(listed->second)->functions_holding(frame.line - lines)) {
      if (const auto own = anchored(holder->name, frame, frame.line - lines))
        pattern = after_anchor(*own, lines);
    }
  }
  if (frame.subprogram != nullptr) pattern.subprogram = if_writable(frame.subprogram->name);
  return pattern;
}

FramePattern FrameNamer::choose_pattern(const Frame& frame) {
  const std::optional<FramePattern> own =
      anchored(frame.subprogram != nullptr ? frame.subprogram->name : "", frame, frame.line);
  return own ? *own : pattern_after(frame, 0);
}

const FramePattern& FrameNamer::pattern_for(const Frame& frame) {
  const auto [known, is_new] = patterns_.try_emplace({frame.subprogram, frame.file, frame.line});
  if (is_new) known->second = choose_pattern(frame);
  return known->second;
}

ChainPattern FrameNamer::pattern_for(const Chain* chain) {
  ChainPattern pattern;
  for (const Frame* frame : frames_of(chain)) pattern.push_back(pattern_for(*frame));
  return pattern;
}

std::optional<FramePattern> FrameNamer::anchor_for_row(const Frame& row) {
  if (const auto listed = names_.find(row.file->normal); listed != names_.end()) {
    for (const SourceFunction* holder : listed_.at(listed->second)->functions_holding(row.line)) {
      if (std::optional<FramePattern> pattern = anchored(holder->name, row, row.line))
        return pattern;
    }
  }
  return std::nullopt;
}

FramePattern FrameNamer::pattern_for_row(const Frame& row) {
  const std::optional<FramePattern> anchor = anchor_for_row(row);
  return anchor ? *anchor : pattern_for(row);
}

}  // namespace plumbline
