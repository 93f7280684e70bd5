#include "expand/operations/builder.h"

#include <algorithm>
#include <array>
#include <bit>

#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

using tileir::Role;
using tileir::TypeKind;

constexpr size_t kValueLimit = 1'000'000;
constexpr size_t kRegionDepthLimit = 100;
/// Tile IR's own.
constexpr int64_t kElementLimit = int64_t{1} << 24;

void require_tile_shape(const Shape& shape) {
  Integer elements = 1;
  for (const int64_t extent : shape) {
    if (extent <= 0 || !std::has_single_bit(static_cast<uint64_t>(extent))) {
      reject("each extent of a tile shape is a power of two, unlike {} in {}", extent,
             describe(shape));
    }
    elements *= extent;
    if (elements > kElementLimit) {
      reject("a tile of shape {} has more than {} elements", describe(shape), kElementLimit);
    }
  }
}

}  // namespace

Builder::Builder(Program& program, Frames& frames, Target target)
    : program_(program),
      frames_(frames),
      target_(std::move(target)),
      tables_(program.module),
      block_(&program.module.functions.emplace_back().body) {
  program.module.version = target_.version;
}

void Builder::require(tileir::Version since, std::string_view feature) {
  if (since <= version()) return;
  if (since > target_.newest) {
    reject("{} needs bytecode {}, and the target is {}", feature, since.text(),
           target_.newest.text());
  }
  program_.module.version = since;
}

std::string Builder::hint_key() const {
  return version() < tileir::kV13_3 ? target_.arch : "default";
}

tileir::TypeId Builder::element_type(const DType* dtype) {
  if (dtype->pointee != nullptr) {
    return tables_.type({.kind = TypeKind::kPointer, .element = element_type(dtype->pointee)});
  }
  require(tileir::type_info(dtype->kind).since, dtype->name);
  return tables_.type({.kind = dtype->kind});
}

tileir::TypeId Builder::tile_type(const DType* dtype, const Shape& shape) {
  require_tile_shape(shape);
  if (dtype->bits() < 8 && std::ranges::count(shape, 1) == std::ssize(shape)) {
    reject("a tile of {} has at least two elements, which share a byte", dtype->text());
  }
  return tables_.type({.kind = TypeKind::kTile, .element = element_type(dtype), .shape = shape});
}

tileir::TypeId Builder::token_type() {
  return tables_.type({.kind = TypeKind::kToken});
}

tileir::Attribute Builder::number_attribute(const Scalar& scalar, const DType* dtype) {
  using Kind = tileir::AttributeKind;
  const Kind whole = dtype->is_bool() ? Kind::kBool : Kind::kInteger;
  return {.kind = dtype->is_float() ? Kind::kFloat : whole,
          .type = element_type(dtype),
          .value = bit_pattern(scalar, dtype)};
}

tileir::ValueId Builder::new_value(tileir::TypeId type) {
  is_closed_.push_back(false);
  program_.locations.of_value.push_back(tileir::kUnknownLocation);
  return program_.kernel().value_types.add(type);
}

Tile Builder::new_tile(const DType* dtype, Shape shape) {
  return {new_value(tile_type(dtype, shape)), dtype, std::move(shape)};
}

void Builder::require_insertable(const tileir::Operation& operation) const {
  if (frames_.is_on_host()) reject("this makes a tile, which only a kernel can do");
  if (is_closed_.size() + statement_count() > kValueLimit) {
    reject("the kernel expands to more than {} operations", kValueLimit);
  }
  const Role role = operation.spec->role;
  // A terminator is added to its block after that is closed.
  if (role == Role::kTerminator) return;
  if (is_in_combiner && (!operation.regions.empty() || role > Role::kWork)) {
    reject(
        "the function of a reduction or scan cannot branch, loop, reduce or touch memory; "
        "ct.where can choose a value");
  }
  for_each_operand(operation, [&](tileir::ValueId operand) {
    if (!is_in_scope(operand)) {
      reject("a closure uses a tile from a branch or loop that it has outlived");
    }
  });
}

void Builder::insert(Draft& draft, ValueIds results) {
  tileir::Operation& operation = draft.operation;
  require_insertable(operation);
  require(draft.since, draft.feature);
  operation.results = std::move(results);
  operation.location = frames_.location();

  Locations& promised = program_.locations;
  for (const tileir::ValueId result : operation.results) {
    promised.of_value[static_cast<size_t>(result)] = operation.location;
  }
  if (operation.results.empty())
    promised.statements.push_back({operation.spec, operation.location});
  block_->operations.push_back(std::move(operation));
}

Tile Builder::tile(Draft draft, const DType* dtype, Shape shape) {
  Tile result = new_tile(dtype, std::move(shape));
  insert(draft, {result.id});
  return result;
}

Tile Builder::constant(const Scalar& scalar, const DType* dtype, Shape shape) {
  Draft draft("constant");
  draft.set("value", tables_.constant(dtype->kind, std::array{bit_pattern(scalar, dtype)}));
  return tile(std::move(draft), dtype, std::move(shape));
}

void Builder::insert_implicit_return() {
  block_->operations.push_back(Draft("return").operation);
}

tileir::Block* Builder::enter(tileir::Block& inner) {
  if (++depth_ > kRegionDepthLimit) {
    reject(
        "branches and loops are nested more than {} deep, as by recursion that a run-time "
        "value ends",
        kRegionDepthLimit);
  }
  return std::exchange(block_, &inner);
}

void Builder::close(const tileir::Block& inner) {
  const auto close_all = [&](const ValueIds& values) {
    for (const tileir::ValueId value : values) is_closed_[static_cast<size_t>(value)] = true;
  };
  close_all(inner.arguments);
  for (const tileir::Operation& operation : inner.operations) close_all(operation.results);
}

}  // namespace plumbline::compiler
