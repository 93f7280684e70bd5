#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "report/kernels.h"

namespace plumbline::html {

/// What the last stage that has variables says of a kernel's.
class VariableView {
 public:
  explicit VariableView(const KernelView& kernel);

  bool is_empty() const { return variables_ == nullptr; }

  /// The names in scope on each line of a file. One that has no value there is struck out.
  std::map<uint32_t, std::string> by_line(std::string_view file) const;
  /// Each with its type and its coverage. Nothing if there are none.
  std::string coverage_table() const;

 private:
  const std::vector<ReportVariable>* variables_ = nullptr;
};

}  // namespace plumbline::html
