#include "readers/source_name.h"

#include <algorithm>
#include <cstdlib>

#include "model/compare.h"

namespace plumbline {
namespace {

/// cuTile Python appends a kernel's signature, as in `scale_Kt1_A1f32_1l0`.
std::string_view without_cutile_signature(std::string_view symbol) {
  const size_t mark = symbol.rfind("_Kt");
  if (mark == 0 || mark == std::string_view::npos) return symbol;
  const std::string_view rest = symbol.substr(mark + 3);
  const std::string_view convention = rest.substr(0, rest.find('_'));
  const bool numbered = convention.find_first_not_of("0123456789") == std::string_view::npos;
  return numbered && !convention.empty() ? symbol.substr(0, mark) : symbol;
}

/// `text` less a `mark` and exactly `digits` hexadecimal digits at its end, if it has them.
std::string_view without_hash(std::string_view text, std::string_view mark, size_t digits) {
  if (text.size() <= mark.size() + digits) return text;
  const std::string_view start = text.substr(0, text.size() - digits);
  const bool is_hash =
      start.ends_with(mark) &&
      text.find_first_not_of("0123456789abcdef", start.size()) == std::string_view::npos;
  return is_hash ? start.substr(0, start.size() - mark.size()) : text;
}

/// Empty if it is no symbol of Rust's, in either of its two manglings.
std::string rust_path(std::string_view symbol) {
  const std::string_view body = symbol.substr(0, symbol.size() - 1);
  if (!symbol.starts_with("_R") && without_hash(body, "17h", 16) == body) return "";
  const std::string path = demangled(symbol);
  return path == symbol ? "" : std::string(without_hash(path, "::h", 16));
}

/// `scale` for Warp's `scale_92bad945_cuda_kernel_forward`, and `adj_scale` for its derivative.
std::string warp_kernel_name(std::string_view symbol) {
  const size_t mark = symbol.rfind("_cuda_kernel_");
  const std::string_view hashed = symbol.substr(0, mark);
  const std::string_view name = without_hash(hashed, "_", 8);
  if (mark == std::string_view::npos || name == hashed) return "";
  return (symbol.ends_with("_backward") ? "adj_" : "") + std::string(name);
}

/// Triton writes `module.function__types`.
std::string_view without_triton_signature(std::string_view symbol) {
  const size_t dot = symbol.rfind('.');
  const size_t types = dot == std::string_view::npos ? dot : symbol.find("__", dot + 2);
  return types == std::string_view::npos ? symbol : symbol.substr(dot + 1, types - dot - 1);
}

void erase_between(std::string& text, std::string_view first, std::string_view last) {
  for (size_t at = 0; (at = text.find(first, at)) != std::string::npos;) {
    const size_t end = text.find(last, at);
    if (end == std::string::npos) return;
    text.erase(at, end + last.size() - at);
  }
}

}  // namespace

std::string source_name_of(std::string_view linkage_name) {
  if (const size_t at = linkage_name.find('@'); at != std::string_view::npos && at > 0) {
    return linkage_name.starts_with("lambda@") ? "<lambda>"
                                               : std::string(linkage_name.substr(0, at));
  }
  const std::string symbol = canonical_symbol(linkage_name);
  if (const std::string path = rust_path(symbol); !path.empty()) {
    return std::string(plain_function_name(path));
  }
  if (symbol.starts_with("_Z")) return demangled_base_name(symbol);
  if (std::string name = warp_kernel_name(symbol); !name.empty()) return name;
  return std::string(without_cutile_signature(without_triton_signature(symbol)));
}

std::string declared_name(std::string_view name, std::string_view linkage_name) {
  const bool is_symbol =
      name.starts_with("_Z") || canonical_symbol(name) == canonical_symbol(linkage_name);
  return is_symbol ? source_name_of(name) : std::string(name);
}

bool is_python_symbol(std::string_view symbol) {
  // The tag `v7` is mangled as `B2v7`. Looking for that first spares demangling most symbols.
  const bool may_have_tag = std::ranges::any_of(std::string_view("23456789"), [&](char length) {
    return symbol.find(std::string{'B', length, 'v'}) != std::string_view::npos;
  });
  return without_cutile_signature(symbol) != symbol ||
         (may_have_tag && demangled(canonical_symbol(symbol)).find("[abi:v") != std::string::npos);
}

std::string stable_name_of(std::string_view symbol) {
  const std::string canonical = canonical_symbol(symbol);
  if (std::string path = rust_path(canonical); !path.empty()) return path;
  if (std::string name = warp_kernel_name(canonical); !name.empty()) return name;
  std::string name = demangled(canonical);
  erase_between(name, "[abi:", "]");
  erase_between(name, "_INTERNAL_", "::");
  return name;
}

}  // namespace plumbline
