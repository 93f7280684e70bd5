#pragma once

#include <string>

#include "manifest/manifest.h"
#include "support/json.h"

/// A pin's rows and calls, each as one string: `0*3 1 -*2` and `4@10-42`.
namespace plumbline {

std::string rows_text(const PinnedCode& pin);
std::string calls_text(const PinnedCode& pin);

/// The pin has its locations already.
void read_rows(const JsonInput& input, PinnedCode& pin);
void read_calls(const JsonInput& input, PinnedCode& pin);

}  // namespace plumbline
