#include "tileir/writer.h"

#include "tileir/body_writer.h"
#include "tileir/encoder.h"
#include "tileir/layout.h"

namespace plumbline::tileir {
namespace {

void write_function(Encoder& out, const Module& module, const Function& function,
                    uint64_t list_number) {
  const bool newer_record = module.version >= kV13_5;
  const bool has_hints = function.is_entry && (newer_record || function.hints.has_value());
  out(function.symbol);
  out(function.signature);
  out.byte((function.is_private ? kPrivateFlag : 0) | (function.is_entry ? kEntryFlag : 0) |
           (has_hints && !newer_record ? kHintsFlag : 0));
  out(list_number);
  if (has_hints) out(function.hints.value_or(Attribute{.kind = AttributeKind::kHints}));
  if (!function.parameter_attributes.items.empty()) out.require(kV13_5, "parameter attributes");
  if (newer_record) out(function.parameter_attributes);
  const std::string body = write_body(module, function);
  out(body.size());
  out.raw(body);
}

void write_functions(Encoder& out, const Module& module) {
  out(module.functions.size());
  uint64_t lists = 0;
  for (const Function& function : module.functions) {
    write_function(out, module, function, function.has_debug_list ? ++lists : 0);
  }
}

void write_globals(Encoder& out, const Module& module) {
  out(module.globals.size());
  for (const Global& global : module.globals) transfer_global(out, global);
}

void write_constants(Encoder& out, const Module& module) {
  out.table<uint64_t>(module.constants.items(), [](Encoder& item, const std::string& data) {
    item(data.size());
    item.raw(data);
  });
}

void write_debug(Encoder& out, const Module& module) {
  std::vector<uint64_t> starts;
  std::vector<uint64_t> ids;
  for (const Function& function : module.functions) {
    if (!function.has_debug_list) continue;
    starts.push_back(ids.size());
    ids.push_back(static_cast<uint64_t>(function.location));
    walk(function.body, [&](const Operation& operation) {
      ids.push_back(static_cast<uint64_t>(operation.location));
    });
  }
  out.aligned_array<uint32_t>(starts);
  out.aligned_array<uint64_t>(ids);
  std::vector<DebugAttribute> attributes = module.debug_attributes.items();
  if (attributes.empty()) attributes.emplace_back();  // Assemblers reject an empty table.
  out.table<uint32_t>(attributes, [](Encoder& item, const DebugAttribute& attribute) {
    item(attribute.index());
    std::visit([&](const auto& node) { transfer_debug_node(item, node); }, attribute);
  });
}

void write_types(Encoder& out, const Module& module) {
  out.table<uint32_t>(module.types.items(), [](Encoder& item, const Type& type) {
    item.require(type_info(type.kind).since, type_info(type.kind).name);
    item(type.kind);
    transfer_type(item, type);
  });
}

void write_producer(Encoder& out, const Module& module) {
  out.require(kV13_3, "a producer");
  out(module.producer.value_or(StringId{}));
}

void write_strings(Encoder& out, const Module& module) {
  out.table<uint32_t>(module.strings.items(),
                      [](Encoder& item, const std::string& text) { item.raw(text); });
}

}  // namespace

std::string write_module(const Module& module) {
  if (module.version < kOldestVersion || module.version > kNewestVersion) {
    fail("cannot write bytecode {}; this program writes {} to {}", module.version.text(),
         kOldestVersion.text(), kNewestVersion.text());
  }
  Encoder file(module);
  file.raw(kMagic);
  file.byte(module.version.major);
  file.byte(module.version.minor);
  file.fixed(uint16_t{0});

  const auto section = [&](Section id, void (*write_payload)(Encoder&, const Module&)) {
    Encoder payload(module);
    write_payload(payload, module);
    const uint64_t alignment = alignment_of(id);
    file.byte(static_cast<uint8_t>(id) | (alignment > 1 ? kAlignedSection : 0));
    file(payload.bytes().size());
    if (alignment > 1) file(alignment);
    file.pad_to(alignment);
    file.raw(payload.bytes());
  };
  section(Section::kFunctions, write_functions);
  if (!module.globals.empty()) section(Section::kGlobals, write_globals);
  section(Section::kConstants, write_constants);
  section(Section::kDebug, write_debug);
  section(Section::kTypes, write_types);
  if (module.producer) section(Section::kProducer, write_producer);
  section(Section::kStrings, write_strings);
  file(Section::kEnd);
  return file.bytes();
}

}  // namespace plumbline::tileir
