#include <algorithm>
#include <unordered_set>

#include "passes/passes.h"
#include "passes/traits.h"

namespace plumbline::compiler {
namespace {

using tileir::Operation;
using tileir::ValueId;

/// So that no list of tokens grows with the kernel.
constexpr size_t kPendingReadLimit = 16;

/// A read waits for the last write, and a write for the reads since then too.
struct Tokens {
  ValueId write{};
  ValueIds reads;
};

Access strongest_access(const Operation& operation) {
  Access strongest = access_of(operation);
  for (const tileir::Region& region : operation.regions) {
    tileir::walk(region.front(), [&](const Operation& inner) {
      strongest = std::max(strongest, access_of(inner));
    });
  }
  return strongest;
}

class Orderer {
 public:
  explicit Orderer(tileir::Function& kernel) : kernel_(kernel) {
    // The prologue begins with it.
    const ValueId first = kernel.body.operations.at(0).results.at(0);
    token_type_ = kernel.value_types[first];
    visit(kernel.body, {}, {first});
  }

 private:
  ValueId new_token() { return kernel_.value_types.add(token_type_); }

  /// One token for all that is under way. A join that this needs goes into `block`, for `user`.
  ValueId everything(Tokens& tokens, const Operation& user, tileir::Block& block) {
    if (tokens.reads.size() > 1) {
      Operation join = Draft("join_tokens").set("tokens", std::move(tokens.reads)).operation;
      tokens.reads = join.results = {new_token()};
      join.location = user.location;
      block.operations.push_back(std::move(join));
    }
    return tokens.reads.empty() ? tokens.write : tokens.reads[0];
  }

  void order_access(Operation& access, Tokens& tokens, tileir::Block& block) {
    if (access_of(access) == Access::kWrite) {
      operands_in(access, "token") = {everything(tokens, access, block)};
      tokens = {access.results.back()};
      return;
    }
    if (tokens.reads.size() == kPendingReadLimit) everything(tokens, access, block);
    operands_in(access, "token") = {tokens.write};
    tokens.reads.push_back(access.results.back());
  }

  /// One that touches memory gives a token for all that it did, and a loop carries one.
  void order_regions(Operation& operation, const Enclosing& around, Tokens& tokens,
                     tileir::Block& block) {
    const Access access = strongest_access(operation);
    const auto after = [&](ValueId token) {
      return access == Access::kWrite ? Tokens{token} : Tokens{tokens.write, {token}};
    };
    Tokens inside = tokens;
    if (access != Access::kNone) carrying_.insert(&operation);
    if (access != Access::kNone && is_loop(operation)) {
      operands_in(operation, "init_values").push_back(everything(tokens, operation, block));
      inside = after(operation.regions[0].front().arguments.emplace_back(new_token()));
    }
    for (tileir::Region& region : operation.regions)
      visit(region.front(), around.inside(operation), inside);
    if (carrying_.erase(&operation) != 0)
      tokens = after(operation.results.emplace_back(new_token()));
  }

  void visit(tileir::Block& block, const Enclosing& around, Tokens tokens) {
    for (Operation& operation : std::exchange(block.operations, {})) {
      if (access_of(operation) != Access::kNone) {
        order_access(operation, tokens, block);
      } else if (!operation.regions.empty()) {
        order_regions(operation, around, tokens, block);
      } else if (operation.spec->role == tileir::Role::kTerminator &&
                 carrying_.contains(around.target_of(operation))) {
        operands_in(operation, "values").push_back(everything(tokens, operation, block));
      }
      block.operations.push_back(std::move(operation));
    }
  }

  tileir::Function& kernel_;
  tileir::TypeId token_type_{};
  /// The operations around the current one whose terminators pass a token.
  std::unordered_set<const Operation*> carrying_;
};

}  // namespace

void order_memory(Program& program) {
  const Orderer orderer(program.kernel());
}

}  // namespace plumbline::compiler
