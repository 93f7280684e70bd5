#include "report/report.h"

#include <array>

namespace plumbline {

std::string_view to_string(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames = {"pass", "pass-with-limitations", "fail",
                                                      "error"};
  return kNames.at(static_cast<size_t>(verdict));
}

}  // namespace plumbline
