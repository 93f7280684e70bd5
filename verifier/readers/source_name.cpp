#include "readers/source_name.h"

#include <cstdlib>
#include <memory>

#include <llvm/Demangle/Demangle.h>

namespace plumbline {
namespace {

std::string demangled_base_name(const std::string& mangled) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str())) return mangled;
  const std::unique_ptr<char, void (*)(void*)> name(demangler.getFunctionBaseName(nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : mangled;
}

/// cuTile Python appends a kernel's signature, as in `scale_Kt1_A1f32_1l0`.
std::string_view without_cutile_signature(std::string_view symbol) {
  const size_t mark = symbol.rfind("_Kt");
  if (mark == 0 || mark == std::string_view::npos) return symbol;
  const std::string_view rest = symbol.substr(mark + 3);
  const std::string_view convention = rest.substr(0, rest.find('_'));
  const bool numbered = convention.find_first_not_of("0123456789") == std::string_view::npos;
  return numbered && !convention.empty() ? symbol.substr(0, mark) : symbol;
}

}  // namespace

std::string demangled(std::string_view symbol) {
  return llvm::demangle(symbol);
}

std::string source_name_of(std::string_view linkage_name) {
  if (const size_t at = linkage_name.find('@'); at != std::string_view::npos && at > 0) {
    return linkage_name.starts_with("lambda@") ? "<lambda>"
                                               : std::string(linkage_name.substr(0, at));
  }
  // ptxas names a callee that it appends to a kernel `$kernel$callee`.
  if (linkage_name.starts_with('$')) linkage_name.remove_prefix(linkage_name.find('$', 1) + 1);
  if (linkage_name.starts_with("_Z")) return demangled_base_name(std::string(linkage_name));
  return std::string(without_cutile_signature(linkage_name));
}

}  // namespace plumbline
