#include "support/digest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

namespace plumbline {

std::string digest_of(std::span<const std::string_view> parts) {
  llvm::BLAKE3 hash;
  for (const std::string_view part : parts) {
    hash.update(std::to_string(part.size()) + ':');
    hash.update(part);
  }
  return llvm::toHex(hash.final(), true);
}

}  // namespace plumbline
