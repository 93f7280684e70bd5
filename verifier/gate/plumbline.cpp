#include "gate/plumbline.h"

#include <utility>

#include "gate/gate.h"
#include "report/render.h"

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
  return CheckResult(std::make_shared<const Report>(run_gate(options)));
}

}  // namespace plumbline
