#include "readers/demangle.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/thread.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "model/chain.h"

namespace plumbline {
namespace {

namespace itanium = llvm::itanium_demangle;

/// No name this short can nest deeply, or double often.
constexpr size_t kShortName = 100;
constexpr size_t kOwnStackFrom = 2048;
constexpr size_t kStackPerByte = 2048;
/// A part that a name refers back to is printed again, so each reference may double the length.
constexpr double kPrintLimit = 16'000'000;

/// Is told of each node that LLVM's parser makes, and adds up how long it would be in print.
// NOLINTBEGIN(readability-identifier-naming): the parser calls these by LLVM's names.
struct PrintedLengths {
  template <typename Kind, typename... Parts>
  Kind* makeNode(Parts&&... parts) {
    const double length = (1.0 + ... + of(parts));
    Kind* node = new (nodes.Allocate<Kind>()) Kind(std::forward<Parts>(parts)...);
    longest = std::max(longest, lengths[node] = length);
    return node;
  }
  void* allocateNodeArray(size_t count) { return static_cast<void*>(nodes.Allocate<void*>(count)); }

  double of(const auto& part) const {
    using Part = std::decay_t<decltype(part)>;
    if constexpr (std::is_convertible_v<Part, const itanium::Node*>) {
      return lengths.lookup(part);
    } else if constexpr (std::is_same_v<Part, std::string_view>) {
      return static_cast<double>(part.size());
    } else if constexpr (std::is_same_v<Part, itanium::NodeArray>) {
      double length = 0;
      for (const itanium::Node* node : part) length += of(node);
      return length;
    } else {
      return 0;
    }
  }

  llvm::BumpPtrAllocator nodes;
  llvm::DenseMap<const itanium::Node*, double> lengths;
  double longest = 0;
};
// NOLINTEND(readability-identifier-naming)

bool is_printable(std::string_view symbol) {
  if (symbol.size() <= kShortName) return true;
  const auto size = static_cast<double>(symbol.size());
  if (symbol.starts_with("_R")) {
    // Each reference starts with B. Three to a level multiply most, and Punycode is quadratic.
    const auto references = static_cast<double>(std::ranges::count(symbol, 'B'));
    return size * std::max(size, std::pow(3, references / 3)) < kPrintLimit;
  }
  itanium::ManglingParser<PrintedLengths> parser(symbol.begin(), symbol.end());
  parser.parse();
  return parser.ASTAllocator.longest < kPrintLimit / 4;
}

/// What `demangle` gives, or else the symbol. The parser recurses for as little as one letter.
template <typename Demangle>
std::string guarded(std::string_view symbol, const Demangle& demangle) {
  std::string name;
  const auto work = [&] { name = is_printable(symbol) ? demangle() : std::string(symbol); };
  if (symbol.size() > kNameLimit) return std::string(symbol);
  if (symbol.size() < kOwnStackFrom) {
    work();
  } else {
    llvm::thread(std::optional<unsigned>(symbol.size() * kStackPerByte), work).join();
  }
  return name;
}

}  // namespace

std::string demangled(std::string_view symbol) {
  // LLVM knows the manglings of D and of Microsoft too, which no GPU code has.
  if (!symbol.starts_with("_Z") && !symbol.starts_with("_R")) return std::string(symbol);
  return guarded(symbol, [&] { return llvm::demangle(symbol); });
}

std::string demangled_base_name(const std::string& symbol) {
  return guarded(symbol, [&]() -> std::string {
    llvm::ItaniumPartialDemangler demangler;
    if (demangler.partialDemangle(symbol.c_str())) return symbol;
    const std::unique_ptr<char, void (*)(void*)> name(
        demangler.getFunctionBaseName(nullptr, nullptr), std::free);
    return name ? name.get() : symbol;
  });
}

}  // namespace plumbline
