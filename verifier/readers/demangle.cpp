#include "readers/demangle.h"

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
    static_assert(alignof(Kind) <= alignof(double));
    // The length lies just before its node.
    auto* place =
        static_cast<double*>(nodes.Allocate(sizeof length + sizeof(Kind), alignof(double)));
    longest = std::max(longest, *place = length);
    return new (place + 1) Kind(std::forward<Parts>(parts)...);
  }
  void* allocateNodeArray(size_t count) { return static_cast<void*>(nodes.Allocate<void*>(count)); }

  static double of(const auto& part) {
    using Part = std::decay_t<decltype(part)>;
    if constexpr (std::is_convertible_v<Part, const itanium::Node*>) {
      const itanium::Node* node = part;
      return node != nullptr ? reinterpret_cast<const double*>(node)[-1] : 0;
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
  double longest = 0;

  bool is_printable() const { return longest < kPrintLimit / 4; }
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
  return parser.ASTAllocator.is_printable();
}

/// Past its scopes, tags and template arguments.
const itanium::Node* unqualified(const itanium::Node* name) {
  switch (name->getKind()) {
    case itanium::Node::KAbiTagAttr:
      return unqualified(static_cast<const itanium::AbiTagAttr*>(name)->Base);
    case itanium::Node::KModuleEntity:
      return unqualified(static_cast<const itanium::ModuleEntity*>(name)->Name);
    case itanium::Node::KNestedName:
      return unqualified(static_cast<const itanium::NestedName*>(name)->Name);
    case itanium::Node::KLocalName:
      return unqualified(static_cast<const itanium::LocalName*>(name)->Entity);
    case itanium::Node::KNameWithTemplateArgs:
      return unqualified(static_cast<const itanium::NameWithTemplateArgs*>(name)->Name);
    default:
      return name;
  }
}

/// What `demangle` gives, or else the symbol. The parser recurses for as little as one letter.
template <typename Demangle>
std::string guarded(std::string_view symbol, const Demangle& demangle) {
  std::string name;
  const auto work = [&] { name = demangle(); };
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
  return guarded(
      symbol, [&] { return is_printable(symbol) ? llvm::demangle(symbol) : std::string(symbol); });
}

std::string demangled_base_name(const std::string& symbol) {
  return guarded(symbol, [&]() -> std::string {
    // Not LLVM's partial demangler, which would parse it a second time.
    itanium::ManglingParser<PrintedLengths> parser(symbol.data(), symbol.data() + symbol.size());
    const itanium::Node* root = parser.parse();
    if (root == nullptr || root->getKind() != itanium::Node::KFunctionEncoding ||
        !parser.ASTAllocator.is_printable())
      return symbol;
    itanium::OutputBuffer text;
    unqualified(static_cast<const itanium::FunctionEncoding*>(root)->getName())->print(text);
    const std::unique_ptr<char, void (*)(void*)> owner(text.getBuffer(), std::free);
    return std::string(std::string_view(text));
  });
}

}  // namespace plumbline
