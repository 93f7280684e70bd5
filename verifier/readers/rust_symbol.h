#pragma once

#include <cstddef>
#include <string_view>

namespace plumbline {

/// Whether a symbol of Rust's `_R` mangling can be spelled out by reading at most `limit` bytes. A
/// part that is referred back to is read again, so each reference may double the work.
bool is_rust_symbol_within(std::string_view symbol, size_t limit);

}  // namespace plumbline
