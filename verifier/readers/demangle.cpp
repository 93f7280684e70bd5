#include "readers/demangle.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Support/thread.h>

#include <memory>
#include <memory_resource>

#include "model/chain.h"
#include "readers/rust_symbol.h"

namespace plumbline {
namespace {

namespace itanium = llvm::itanium_demangle;

/// No name this short can nest deeply, or double often.
constexpr size_t kShortName = 100;
constexpr size_t kOwnStackFrom = 2048;
constexpr size_t kStackPerByte = 2048;
constexpr size_t kWeightLimit = 4'000'000;

/// Makes the parser's nodes, and works out about how long each would be in print. A part that a
/// name refers back to is printed again, so each reference may double the length.
class Scales {
 public:
  template <typename Kind, typename... Parts>
  Kind* makeNode(Parts&&... parts) {  // NOLINT(readability-identifier-naming): LLVM's.
    const double weight = (1.0 + ... + weight_of(parts));
    heaviest_ = std::max(heaviest_, weight);
    auto* place = static_cast<double*>(memory_.allocate(sizeof(Kind) + 2 * sizeof weight));
    place[1] = weight;
    return new (place + 2) Kind(std::forward<Parts>(parts)...);
  }

  void* allocateNodeArray(size_t count) {  // NOLINT(readability-identifier-naming): LLVM's.
    return memory_.allocate(std::max<size_t>(count, 1) * sizeof(void*));
  }

  double heaviest() const { return heaviest_; }

 private:
  template <typename Part>
  static double weight_of(const Part& part) {
    if constexpr (std::is_convertible_v<Part, const itanium::Node*>) {
      const itanium::Node* node = part;
      return node != nullptr ? reinterpret_cast<const double*>(node)[-1] : 0;
    } else if constexpr (std::is_same_v<Part, itanium::NodeArray>) {
      double total = 0;
      for (const itanium::Node* node : part) total += weight_of(node);
      return total;
    } else if constexpr (std::is_same_v<Part, std::string_view>) {
      return static_cast<double>(part.size());
    } else {
      return 0;
    }
  }

  std::pmr::monotonic_buffer_resource memory_;
  double heaviest_ = 0;
};

bool is_printable(std::string_view symbol) {
  if (symbol.size() <= kShortName) return true;
  if (symbol.starts_with("_R")) return is_rust_symbol_within(symbol, kWeightLimit);
  itanium::ManglingParser<Scales> parser(symbol.begin(), symbol.end());
  parser.parse();
  return parser.ASTAllocator.heaviest() < kWeightLimit;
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
