#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

/// What every renderer calls the parts of a report. None of it is made safe here.
namespace plumbline {

constexpr size_t kSymbolLimit = 60;

/// "PASS WITH LIMITATIONS".
std::string_view headline_of(Verdict verdict);
/// "known", "NOT RUN".
std::string_view word_for(CellState state);

/// The file, with the image or the build that it stands for.
std::string name_of(const ReportArtifact& artifact);
/// "bytecode 13.3", "sm_120 line".
std::string kind_of(const ReportArtifact& artifact);
std::string name_of(const MatrixRow& row);
/// Demangled, and cut to fit a line.
std::string short_name_of(std::string_view symbol);

/// For each artifact, its toolchain in one word. Empty if none is known.
std::vector<std::string> toolchain_names(const Report& report);
/// The different toolchains, each with its versions.
std::vector<std::string> fingerprints_of(const Report& report);

/// For an upgrade: its toolchains, and the causes that are fixed, newly broken and unchanged.
std::vector<std::string> upgrade_lines(const Report& report);

/// What it did to this check, and its remedy.
std::string effect_of(const ReportLimitation& limitation);
/// "2 new, 1 fixed, 4 unchanged against old.json".
std::string summary_of(const Report& report, const Comparison& comparison);

}  // namespace plumbline
