#include "gate/plumbline.h"

#include <utility>

#include "gate/gate.h"
#include "report/render.h"
#include "support/process.h"

namespace plumbline {

CheckResult::CheckResult(std::shared_ptr<const Report> report) : report_(std::move(report)) {}

int CheckResult::exit_code() const {
  return exit_code_of(report_->verdict);
}

const std::vector<std::string>& CheckResult::errors() const {
  return report_->errors;
}

std::string CheckResult::text() const {
  return render_text(*report_, {});
}

std::string CheckResult::json() const {
  return render_json(*report_);
}

std::string CheckResult::render(const std::string& format) const {
  return plumbline::render(*report_, format);
}

CheckResult check(const CheckOptions& options) {
  const auto report = std::make_shared<Report>();
  try {
    run_gate(options, *report);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    report->errors.emplace_back(error.what());
    decide(*report, {options.fail_on_warning});
  }
  return CheckResult(report);
}

}  // namespace plumbline
