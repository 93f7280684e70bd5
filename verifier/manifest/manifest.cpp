#include "manifest/manifest.h"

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

}  // namespace plumbline
