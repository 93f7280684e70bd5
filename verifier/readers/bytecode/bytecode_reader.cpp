#include "readers/bytecode/bytecode_reader.h"

#include <algorithm>
#include <set>

#include "readers/bytecode/liveness.h"
#include "readers/bytecode/locations.h"
#include "tileir/flow.h"
#include "tileir/reader.h"

namespace plumbline {
namespace {

using tileir::Role;

class FunctionReader {
 public:
  FunctionReader(const tileir::Module& module, const tileir::Function& source, Artifact& artifact,
                 LocationResolver& resolver)
      : module_(module),
        source_(source),
        artifact_(artifact),
        resolver_(resolver),
        live_(live_operations(module, source)),
        computed_views_(tileir::computed_views(source)) {}

  Function read() && {
    const LocationResolver::Location own = resolver_.resolve(source_.location);
    function_ = {.symbol = module_.strings[source_.symbol],
                 .is_kernel = source_.is_entry,
                 .subprogram = own.chain != nullptr ? outermost(*own.chain).subprogram : nullptr,
                 .location = own.chain,
                 .location_form = own.form,
                 .scope_line = own.scope_line};
    add_sites(source_.body, {});
    if (own.chain != nullptr || std::ranges::any_of(function_.sites, &Site::chain)) {
      function_.mode = Mode::kLine;
    }
    return std::move(function_);
  }

 private:
  struct Place {
    bool in_region = false;
    bool in_branch = false;
    bool in_loop = false;
  };

  void add_sites(const tileir::Block& block, Place place) {
    for (const tileir::Operation& operation : block.operations) {
      function_.sites.push_back(site_of(operation, place));
      const std::string_view name = operation.spec->name;
      Site& site = function_.sites.back();
      site.is_in_loop = place.in_loop || name == "for" || name == "loop";
      const Place inside{.in_region = true,
                         .in_branch = place.in_branch || name == "if",
                         .in_loop = site.is_in_loop};
      may_have_stopped_ |= tileir::may_stop(operation);
      for (const tileir::Region& region : operation.regions) {
        for (const tileir::Block& inner : region) {
          add_sites(inner, inside);
        }
      }
    }
  }

  Site site_of(const tileir::Operation& operation, Place place) {
    const LocationResolver::Location location = resolver_.resolve(operation.location);
    const Role role = operation.spec->role;
    const std::optional<Constant> value = tileir::uniform_value(module_, source_, operation);
    return {.chain = location.chain,
            .kind = kind_of(*operation.spec),
            .has_unknown_caller = location.has_unknown_caller,
            .op = operation.spec->name,
            .constant = value ? &artifact_.constants.emplace_back(*value) : nullptr,
            .is_terminator = role == Role::kTerminator,
            .always_runs = !place.in_region && !may_have_stopped_,
            .does_lasting_work = (role == Role::kWork || role == Role::kLoad) && !place.in_branch &&
                                 live_.contains(&operation),
            .builds_descriptor = computed_views_.contains(&operation),
            .nests_in_callee = location.nests_in_callee};
  }

  const tileir::Module& module_;
  const tileir::Function& source_;
  Artifact& artifact_;
  LocationResolver& resolver_;
  std::unordered_set<const tileir::Operation*> live_;
  std::unordered_set<const tileir::Operation*> computed_views_;

  Function function_;
  bool may_have_stopped_ = false;
};

}  // namespace

SiteKind kind_of(const tileir::OperationSpec& operation) {
  switch (operation.role) {
    case Role::kLoad:
      return SiteKind::kLoad;
    case Role::kStore:
      return SiteKind::kStore;
    case Role::kAtomic:
      return SiteKind::kAtomic;
    case Role::kAssert:
      return SiteKind::kAssert;
    case Role::kPrint:
      return SiteKind::kPrint;
    default:
      return SiteKind::kOther;
  }
}

Artifact read_bytecode(std::string_view bytes) {
  tileir::ReadModule read = tileir::read_module(bytes);
  Artifact artifact{.stage = Stage::kBytecode,
                    .format_version = read.module.version.text(),
                    .irregularities = std::move(read.irregularities)};
  if (read.module.producer) artifact.tools.push_back({read.module.strings[*read.module.producer]});
  LocationResolver resolver(read.module, artifact);
  std::set<std::string_view> symbols;
  for (const tileir::Function& source : read.module.functions) {
    const std::string& symbol = read.module.strings[source.symbol];
    if (!symbols.insert(symbol).second) fail("the function {} is defined twice", symbol);
    artifact.functions.push_back(within(
        symbol, [&] { return FunctionReader(read.module, source, artifact, resolver).read(); }));
    artifact.mode = std::max(artifact.mode, artifact.functions.back().mode);
  }
  artifact.compile_units = resolver.compile_units();
  return artifact;
}

}  // namespace plumbline
