#pragma once

#include "model/chain.h"

/// Comparisons between the locations of different artifacts.
namespace plumbline {

/// Either of a frame's two files counts.
bool same_file(const Frame& left, const Frame& right);

/// File and line, and the column where both have one. Names do not count.
bool same_position(const Frame& left, const Frame& right);
bool same_positions(const Chain* left, const Chain* right);

/// Whether `part` is `whole` with one or more frames left out, by position. A frame on line 0
/// is one left out: that is how an optimiser says that it merged two calls.
bool omits_frames_of(const Chain* part, const Chain* whole);

/// Source name, file and definition line.
bool same_definition(const Subprogram& left, const Subprogram& right);

/// A symbol as every stage would spell it. PTX writes `.` as `_$_`, and ptxas names a callee that
/// it appends to a kernel `$kernel$callee`.
std::string canonical_symbol(std::string_view symbol);

/// Where LLVM IR gives no linkage name, the source name stands for it.
bool same_linkage_name(const Subprogram& left, const Subprogram& right);
bool same_linkage_name(const Frame& left, const Frame& right);

/// Positions and linkage names.
bool same_chain(const Chain* left, const Chain* right);

}  // namespace plumbline
