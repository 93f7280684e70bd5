#include "gate/conclusion.h"

#include "support/error.h"

namespace plumbline {

std::optional<Baseline> read_baseline(const CheckOptions& options) {
  if (!options.baseline.empty()) return read_baseline_file(options.baseline);
  if (options.fail_on_new) fail("--fail-on new needs a --baseline");
  return std::nullopt;
}

void conclude(Report& report, const std::optional<Baseline>& baseline,
              const CheckOptions& options) {
  if (baseline) compare_with_baseline(report, *baseline, options.baseline);
  decide(report, {options.fail_on_warning, options.fail_on_new, options.fail_on_unchecked});
}

}  // namespace plumbline
