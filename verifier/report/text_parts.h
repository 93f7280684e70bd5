#pragma once

#include <string>

#include "report/report.h"

/// Parts of the text report, in whole lines that are safe for a terminal.
namespace plumbline {

constexpr size_t kSymbolLimit = 60;

/// The expected chain and the actual one, with their source lines.
std::string chains_text(const ReportFinding& finding);

/// The grid, and what became of each operation in a probe.
std::string matrix_text(const Report& report, const Matrix& matrix);

/// Part of a line, and not yet safe.
std::string title_of(const Report& report, const Matrix& matrix, const Cause& cause);

/// Its versions, an example, the blame and the evidence.
std::string cause_text(const Report& report, const Matrix& matrix, const Cause& cause);

}  // namespace plumbline
