#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/report.h"

namespace plumbline {

/// A triage's cells, as renderers lay them out.
class Grid {
 public:
  using Row = std::span<const Cell>;

  Grid(const Report& report, const Matrix& matrix);

  const std::vector<Row>& rows() const { return rows_; }
  /// The rows with a cell that fails or has not run, then the others.
  std::vector<Row> worst_first() const;
  static bool is_sound(Row row);

  /// Indices into the report's causes.
  const std::vector<size_t>& sources_of(const Cell& cell) const;
  /// The cell's state and the numbers of its causes: "known 2,3".
  std::string label_of(const Cell& cell) const;

 private:
  const Matrix& matrix_;
  std::vector<Row> rows_;
  std::vector<std::vector<size_t>> causes_;
};

/// "first bad 13.3.36, after 13.2.86; not fixed; in 2 cells". Empty for a fault of the input.
std::string versions_of(const Matrix& matrix, const Cause& cause);

}  // namespace plumbline
