#include "manifest/json_forms.h"

#include <cmath>

#include "support/json_output.h"

namespace plumbline {

Json frame_json(const FramePattern& frame) {
  return {{"subprogram", or_null(frame.subprogram)},
          {"linkage_name", or_null(frame.linkage_name)},
          {"file", or_null(frame.file)},
          {"line", or_null(frame.line)},
          {"column", or_null(frame.column)},
          {"definition_line", or_null(frame.definition_line)}};
}

Json literal_json(const Literal& literal) {
  const auto* real = std::get_if<double>(&literal);
  if (real == nullptr) return std::get<int64_t>(literal);
  return std::isfinite(*real) ? Json(*real) : Json(to_string(literal));
}

}  // namespace plumbline
