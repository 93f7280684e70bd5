#pragma once

#include <functional>
#include <string_view>

#include "rules/rule.h"

namespace plumbline {

constexpr std::string_view kTileIrListingPrefix = "tile-ir-";

/// Whether it is the name that tileiras gives its own printout of a module: `tile-ir-<hex>`.
bool is_tile_ir_listing(std::string_view file_name);

/// That listing, `<unknown>` or `-`.
bool is_generated(const SourcePath& file);

/// One finding for each objectionable file that a row or an inlined call of the function names. Its
/// message is the file, then `complaint`. A file that is only listed in a table does not count.
void report_files(const FunctionSubject& subject,
                  const std::function<bool(const SourcePath&)>& objects, std::string_view complaint,
                  Findings& findings);

}  // namespace plumbline
