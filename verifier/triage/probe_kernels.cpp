#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "triage/probes.h"

namespace plumbline::triage {
namespace {

using tileir::Field;
using tileir::FieldKind;
using tileir::FieldSpec;
using tileir::kV13_2;
using tileir::Module;
using tileir::Operation;
using tileir::StringId;
using tileir::Type;
using tileir::TypeId;
using tileir::TypeKind;
using tileir::ValueId;

constexpr int64_t kSide = 64;

/// A kernel `probe(float* x, float* out, int limit)`, in the oldest version that prints with
/// tokens.
class KernelBuilder {
 public:
  using Fields = std::map<std::string_view, Field>;

  KernelBuilder() {
    module_.version = kV13_2;
    const std::vector<TypeId> parameters = {pointers({}), pointers({}), tile(TypeKind::kI32, {})};
    function_.symbol = module_.strings.add("probe");
    function_.signature = type({.kind = TypeKind::kFunction, .parameters = parameters});
    for (const TypeId parameter : parameters)
      function_.body.arguments.push_back(function_.value_types.add(parameter));
  }

  ValueId x() const { return function_.body.arguments[0]; }
  ValueId out() const { return function_.body.arguments[1]; }
  ValueId limit() const { return function_.body.arguments[2]; }

  TypeId type(const Type& wanted) {
    const std::vector<Type>& known = module_.types.items();
    const auto found = std::ranges::find(known, wanted);
    return found != known.end() ? static_cast<TypeId>(found - known.begin())
                                : module_.types.add(wanted);
  }
  TypeId tile(TypeKind element, std::vector<int64_t> shape) {
    return type({TypeKind::kTile, type({element}), std::move(shape)});
  }
  TypeId pointers(std::vector<int64_t> shape) {
    return type(
        {TypeKind::kTile, type({TypeKind::kPointer, type({TypeKind::kF32})}), std::move(shape)});
  }
  TypeId token() { return type({TypeKind::kToken}); }
  StringId text(const char* words) { return module_.strings.add(words); }

  static Field one(ValueId value) { return std::vector{value}; }
  static Field choice(std::string_view name, std::string_view value) {
    const std::vector<std::string_view>& values = tileir::enumeration(name).values;
    return static_cast<uint64_t>(std::ranges::find(values, value) - values.begin());
  }

  /// Flags and enumerations that are not given have their defaults.
  Operation& add(std::string_view name, const std::vector<TypeId>& results, Fields given) {
    Operation& operation =
        function_.body.operations.emplace_back(Operation{tileir::find_operation(name)});
    for (const FieldSpec& field : operation.spec->fields) {
      const bool has_default = !field.presence_bit &&
                               (field.kind == FieldKind::kFlags || field.kind == FieldKind::kEnum);
      if (has_default) given.try_emplace(field.name, field.default_value);
      operation.fields.push_back(given[field.name]);
    }
    for (const TypeId result : results)
      operation.results.push_back(function_.value_types.add(result));
    return operation;
  }

  ValueId value(std::string_view name, TypeId result, Fields given) {
    return add(name, {result}, std::move(given)).results.front();
  }

  ValueId arithmetic(std::string_view name, ValueId left, ValueId right) {
    return value(name, function_.value_types[left], {{"lhs", one(left)}, {"rhs", one(right)}});
  }

  ValueId addresses(ValueId base, int64_t count) {
    const ValueId steps = value("iota", tile(TypeKind::kI32, {count}), {});
    const ValueId first = value("reshape", pointers({1}), {{"source", one(base)}});
    const ValueId all = value("broadcast", pointers({count}), {{"source", one(first)}});
    return value("offset", pointers({count}), {{"ptr", one(all)}, {"offset", one(steps)}});
  }

  ValueId load(int64_t count) {
    const ValueId source = addresses(x(), count);
    return add("load_ptr_tko", {tile(TypeKind::kF32, {count}), token()}, {{"source", one(source)}})
        .results.front();
  }

  void store(ValueId destination, ValueId stored) {
    add("store_ptr_tko", {token()}, {{"destination", one(destination)}, {"value", one(stored)}});
  }

  Module finish() && {
    add("return", {}, {{"values", std::vector<ValueId>()}});
    module_.functions.push_back(std::move(function_));
    return std::move(module_);
  }

 private:
  Module module_;
  tileir::Function function_;
};

}  // namespace

Module plain_kernel() {
  KernelBuilder k;
  const ValueId loaded = k.load(kSide);
  const ValueId destination = k.addresses(k.out(), kSide);
  k.store(destination, k.arithmetic("addf", k.arithmetic("mulf", loaded, loaded), loaded));
  return std::move(k).finish();
}

Module varied_kernel() {
  using K = KernelBuilder;
  constexpr int64_t kRows = 64;
  constexpr int64_t kColumns = 16;
  K k;
  const TypeId integer = k.tile(TypeKind::kI32, {});
  const ValueId block = k.add("get_tile_block_id", {integer, integer, integer}, {}).results.front();
  const ValueId is_inside = k.value("cmpi", k.tile(TypeKind::kI1, {}),
                                    {{"comparison_predicate", K::choice("predicate", "less_than")},
                                     {"lhs", K::one(block)},
                                     {"rhs", K::one(k.limit())}});
  k.add("assert", {}, {{"message", k.text("too many blocks")}, {"condition", K::one(is_inside)}});

  const TypeId flat = k.tile(TypeKind::kF32, {kRows * kColumns});
  const TypeId matrix = k.tile(TypeKind::kF32, {kRows, kColumns});
  const ValueId shaped = k.value("reshape", matrix, {{"source", K::one(k.load(kRows * kColumns))}});
  const ValueId left =
      k.value("ftof", k.tile(TypeKind::kF16, {kRows, kColumns}), {{"from", K::one(shaped)}});
  const ValueId square = k.value("reshape", k.tile(TypeKind::kF32, {kColumns, kColumns}),
                                 {{"source", K::one(k.load(kColumns * kColumns))}});
  const ValueId right =
      k.value("ftof", k.tile(TypeKind::kF16, {kColumns, kColumns}), {{"from", K::one(square)}});
  const ValueId product = k.value(
      "mmaf", matrix, {{"lhs", K::one(left)}, {"rhs", K::one(right)}, {"acc", K::one(shaped)}});
  const ValueId grown = k.value("exp2", matrix, {{"source", K::one(product)}});
  const ValueId result =
      k.value("reshape", flat, {{"source", K::one(k.arithmetic("addf", grown, product))}});
  k.store(k.addresses(k.out(), kRows * kColumns), result);

  const ValueId weight = k.value("itof", k.tile(TypeKind::kF32, {}), {{"from", K::one(block)}});
  k.add("atomic_rmw_tko", {k.tile(TypeKind::kF32, {}), k.token()},
        {{"memory_order", K::choice("memory_order", "relaxed")},
         {"memory_scope", K::choice("memory_scope", "device")},
         {"mode", K::choice("atomic_mode", "addf")},
         {"pointers", K::one(k.x())},
         {"arg", K::one(weight)}});
  k.add("print_tko", {k.token()}, {{"format", k.text("%d")}, {"args", K::one(block)}});
  return std::move(k).finish();
}

}  // namespace plumbline::triage
