#include "report/render.h"

#include "report/baseline.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {

std::string render(const Report& report, std::string_view format) {
  if (format == "text") return render_text(report, {});
  if (format == "json") return render_json(report);
  if (format == "markdown") return render_markdown(report);
  if (format == "github") return render_github(report);
  if (format == "sarif") return render_sarif(report);
  if (format == "code-scanning") return render_code_scanning(report);
  if (format == "junit") return render_junit(report);
  if (format == "html") return render_html(report);
  if (format == "baseline") return write_baseline(baseline_of(report));
  fail("\"{}\" is not one of the formats {}", format, join(kFormats, ", "));
}

}  // namespace plumbline
