#pragma once

#include <string>
#include <vector>

#include "report/report.h"

/// Names that outlast moved lines, another checkout and another toolchain. Stored baselines and
/// code scanning rely on them, so how they are made must not change.
namespace plumbline {

/// For each artifact, what kind of build it is. A triage tells inputs and toolchains apart too.
std::vector<std::string> builds_of(const Report& report);

/// For each finding, and different for each.
std::vector<std::string> identities_of(const Report& report);

/// A key that is the same for those that are alike, whatever their images.
std::string key_of(const ReportFinding& finding);
std::string key_of(const NotChecked& gap);

std::string short_digest_of(const std::string& text);

}  // namespace plumbline
