#include "model/compare.h"

namespace plumbline {
namespace {

bool same_path(const SourcePath* left, const SourcePath* right) {
  return left != nullptr && right != nullptr && left->normal == right->normal;
}

template <typename SameFrame>
bool all_frames(const Chain* left, const Chain* right, SameFrame same) {
  for (; left != nullptr && right != nullptr; left = left->caller, right = right->caller) {
    if (!same(left->frame, right->frame)) return false;
  }
  return left == nullptr && right == nullptr;
}

}  // namespace

bool same_file(const Frame& left, const Frame& right) {
  return same_path(left.file, right.file) || same_path(left.file, right.scope_file) ||
         same_path(left.scope_file, right.file);
}

bool same_position(const Frame& left, const Frame& right) {
  if (left.column && right.column && left.column != right.column) return false;
  return left.line == right.line && same_file(left, right);
}

bool same_positions(const Chain* left, const Chain* right) {
  return all_frames(left, right, same_position);
}

bool omits_frames_of(const Chain* part, const Chain* whole) {
  bool has_gap = false;
  for (; whole != nullptr; whole = whole->caller) {
    const bool is_kept = part != nullptr && same_position(part->frame, whole->frame);
    if (is_kept ||
        (part != nullptr && part->frame.line == 0 && same_file(part->frame, whole->frame)))
      part = part->caller;
    has_gap = has_gap || !is_kept;
  }
  return has_gap && part == nullptr;
}

bool same_definition(const Subprogram& left, const Subprogram& right) {
  return left.name == right.name && left.line == right.line && same_path(left.file, right.file);
}

std::string canonical_symbol(std::string_view symbol) {
  if (symbol.starts_with('$')) symbol.remove_prefix(symbol.find('$', 1) + 1);
  if (symbol.find('$') == std::string_view::npos) return std::string(symbol);
  std::string canonical;
  for (size_t at = 0; (at = symbol.find("_$_")) != std::string_view::npos;
       symbol.remove_prefix(at + 3)) {
    canonical.append(symbol.substr(0, at)).push_back('.');
  }
  return canonical.append(symbol);
}

bool same_linkage_name(const Subprogram& left, const Subprogram& right) {
  if (left.linkage_name == right.linkage_name) return true;
  if (left.linkage_name.empty() || right.linkage_name.empty()) {
    return plain_function_name(left.name) == plain_function_name(right.name);
  }
  return left.name == right.name &&
         canonical_symbol(left.linkage_name) == canonical_symbol(right.linkage_name);
}

bool same_linkage_name(const Frame& left, const Frame& right) {
  return left.subprogram != nullptr && right.subprogram != nullptr &&
         same_linkage_name(*left.subprogram, *right.subprogram);
}

bool same_chain(const Chain* left, const Chain* right) {
  const auto same_name = [](const Frame& one, const Frame& other) {
    return same_linkage_name(one, other);
  };
  return same_positions(left, right) && all_frames(left, right, same_name);
}

}  // namespace plumbline
