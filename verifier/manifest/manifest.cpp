#include "manifest/manifest.h"

#include <fnmatch.h>

#include <algorithm>

namespace plumbline {

FramePattern fields_of(const Frame& frame) {
  FramePattern fields{.file = frame.file->text, .line = frame.line, .column = frame.column};
  if (const Subprogram* subprogram = frame.subprogram) {
    fields.subprogram = subprogram->name;
    fields.linkage_name = subprogram->linkage_name;
    if (subprogram->file != nullptr) fields.definition_line = subprogram->line;
  }
  return fields;
}

std::string ManifestEntry::selection() const {
  if (value) return (op.empty() ? "constant" : op) + " " + to_string(*value);
  return op.empty() ? "operation" : op;
}

bool Manifest::has_source(std::string_view file) const {
  return std::ranges::any_of(
      sources, [&](const std::string& source) { return share_trailing_components(source, file); });
}

bool Manifest::allows_file(const std::string& file) const {
  const auto fits = [&](const std::string& pattern) {
    return share_trailing_components(pattern, file) ||
           fnmatch(pattern.c_str(), file.c_str(), 0) == 0 ||
           fnmatch(("*/" + pattern).c_str(), file.c_str(), 0) == 0;
  };
  return !files || has_source(file) || std::ranges::any_of(*files, fits);
}

bool is_reformatted(const ChainPattern& chain) {
  return std::ranges::any_of(chain,
                             [](const FramePattern& frame) { return frame.last_line.has_value(); });
}

}  // namespace plumbline
