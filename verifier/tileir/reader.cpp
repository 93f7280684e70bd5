#include "tileir/reader.h"

#include <array>
#include <bit>
#include <map>
#include <span>

#include "support/text.h"
#include "tileir/body_reader.h"
#include "tileir/decoder.h"
#include "tileir/layout.h"

namespace plumbline::tileir {
namespace {

constexpr std::array<std::string_view, 8> kSectionNames = {
    "end", "string", "function", "debug", "constant", "type", "global", "producer"};

template <size_t Index = 0>
DebugAttribute debug_attribute_with_tag(uint64_t tag) {
  if constexpr (Index < std::variant_size_v<DebugAttribute>) {
    if (tag != Index) return debug_attribute_with_tag<Index + 1>(tag);
    return DebugAttribute(std::in_place_index<Index>);
  } else {
    return DiUnknown{};
  }
}

class ModuleReader {
 public:
  ReadModule read(std::string_view bytes) && {
    ByteCursor file(bytes);
    read_header(file);
    find_sections(file);
    for (const Section required : {Section::kStrings, Section::kFunctions}) {
      if (!sections_.contains(required)) fail("the {} is missing", name_of(required));
    }
    // Each section refers only to those read before it.
    read_section(Section::kStrings, &ModuleReader::read_strings);
    read_section(Section::kTypes, &ModuleReader::read_types);
    read_section(Section::kConstants, &ModuleReader::read_constants);
    read_section(Section::kDebug, &ModuleReader::read_debug);
    read_section(Section::kGlobals, &ModuleReader::read_globals);
    read_section(Section::kProducer, &ModuleReader::read_producer);
    read_section(Section::kFunctions, &ModuleReader::read_functions);
    return {std::move(module_), std::move(irregularities_)};
  }

 private:
  static std::string name_of(Section section) {
    return fmt::format("{} section", kSectionNames.at(static_cast<size_t>(section)));
  }

  void note(Irregularity::Kind kind, std::string detail) {
    irregularities_.push_back({kind, std::move(detail)});
  }

  void read_header(ByteCursor& file) {
    if (file.take(kMagic.size()) != kMagic) fail("not Tile IR bytecode");
    module_.version = {file.byte(), file.byte()};
    if (module_.version < kOldestVersion || module_.version > kNewestVersion) {
      fail("bytecode version {} is not supported; this program reads {} to {}",
           module_.version.text(), kOldestVersion.text(), kNewestVersion.text());
    }
    if (const auto tag = file.fixed<uint16_t>(); tag != 0) {
      fail(
          "bytecode version {} with tag {} (preview content) is not supported; this program "
          "reads {} to {} with tag 0",
          module_.version.text(), tag, kOldestVersion.text(), kNewestVersion.text());
    }
  }

  void find_sections(ByteCursor& file) {
    for (uint8_t head = file.byte(); head != 0; head = file.byte()) {
      const auto section = static_cast<Section>(head & ~kAlignedSection);
      if (section == Section::kEnd || section > Section::kProducer) {
        fail("unknown section id {}", static_cast<int>(section));
      }
      const uint64_t length = file.uleb();
      const uint64_t alignment = (head & kAlignedSection) != 0 ? file.uleb() : 1;
      if (!std::has_single_bit(alignment) || alignment < alignment_of(section)) {
        fail("the {} has the wrong alignment {}", name_of(section), alignment);
      }
      file.align_to(alignment);
      if (!sections_.insert_or_assign(section, file.take(length)).second) {
        note(Irregularity::Kind::kRepeatedSection,
             fmt::format("the {} appears more than once", name_of(section)));
      }
    }
    if (!file.at_end()) fail("{} after the end marker", counted(file.remaining(), "byte"));
  }

  void read_section(Section section, void (ModuleReader::*read_payload)(Decoder&)) {
    const auto found = sections_.find(section);
    if (found == sections_.end()) return;
    within(name_of(section), [&] {
      Decoder in(found->second, module_);
      (this->*read_payload)(in);
      in.require_end();
    });
  }

  void read_strings(Decoder& in) {
    for (const std::string_view item : in.table<uint32_t>()) module_.strings.add(std::string(item));
  }

  void read_types(Decoder& in) {
    for (const std::string_view item : in.table<uint32_t>()) {
      Decoder fields(item, module_);
      Type type{.kind = type_info(fields.uleb(), module_.version).kind};
      transfer_type(fields, type);
      fields.require_end();
      module_.types.add(std::move(type));
    }
    for (const Type& type : module_.types.items()) require_simpler_parts(type);
  }

  void require_simpler_parts(const Type& type) const {
    const TypeInfo& whole = type_info(type.kind);
    const auto require = [&](TypeId id) {
      const TypeInfo& part = type_info(module_.types[id].kind);
      if (part.level >= whole.level) fail("a {} type holds a {} type", whole.name, part.name);
    };
    if (whole.level > 0 && type.kind != TypeKind::kFunction) require(type.element);
    for (const TypeId id : type.parameters) require(id);
    for (const TypeId id : type.results) require(id);
  }

  void read_constants(Decoder& in) {
    for (const std::string_view item : in.table<uint64_t>()) {
      Decoder data(item, module_);
      module_.constants.add(std::string(data.take(data.uleb())));
      data.require_end();
    }
  }

  void read_debug(Decoder& in) {
    list_starts_ = in.aligned_array<uint32_t>();
    location_ids_ = in.aligned_array<uint64_t>();
    const std::vector<std::string_view> items = in.table<uint32_t>();
    if (items.empty()) fail("the attribute table is empty, which assemblers reject");
    for (const std::string_view item : items) read_debug_attribute(item);
  }

  void read_debug_attribute(std::string_view item) {
    const size_t id = module_.debug_attributes.items().size() + 1;
    Decoder in(item, module_);
    const uint64_t tag = in.uleb();
    DebugAttribute attribute = debug_attribute_with_tag(tag);
    std::visit([&](auto& node) { transfer_debug_node(in, node); }, attribute);
    if (tag != attribute.index()) {
      note(Irregularity::Kind::kUnknownAttribute,
           fmt::format("debug attribute {} has the unknown tag {}", id, tag));
    } else if (!in.at_end()) {
      note(Irregularity::Kind::kAttributeSurplus,
           fmt::format("debug attribute {} has {} after its last field", id,
                       counted(in.remaining(), "byte")));
    }
    if (const auto* subprogram = std::get_if<DiSubprogram>(&attribute);
        subprogram != nullptr && subprogram->flags > 1) {
      fail("debug attribute {} has unknown flags {:#x}", id, subprogram->flags);
    }
    module_.debug_attributes.add(attribute);
  }

  void read_globals(Decoder& in) {
    for (size_t left = in.count(); left > 0; --left) {
      transfer_global(in, module_.globals.emplace_back());
    }
  }

  void read_producer(Decoder& in) { in(module_.producer.emplace()); }

  void read_functions(Decoder& in) {
    for (size_t left = in.count(); left > 0; --left) {
      Function function;
      in(function.symbol);
      within(module_.strings[function.symbol], [&] { read_function(in, function); });
      module_.functions.push_back(std::move(function));
    }
    // The C++ and Rust writers pad the section; the Python writer does not.
    if (!in.at_end()) in.align_to(alignment_of(Section::kFunctions));
  }

  void read_function(Decoder& in, Function& function) {
    in(function.signature);
    if (module_.types[function.signature].kind != TypeKind::kFunction) {
      fail("the signature is not a function type");
    }
    const bool newer_record = module_.version >= kV13_5;
    const uint8_t flags = in.byte();
    if ((flags & ~(kPrivateFlag | kEntryFlag | (newer_record ? 0 : kHintsFlag))) != 0) {
      fail("unknown function flags {:#x}", flags);
    }
    function.is_private = (flags & kPrivateFlag) != 0;
    function.is_entry = (flags & kEntryFlag) != 0;
    const uint64_t list_number = in.uleb();
    if (function.is_entry && (newer_record || (flags & kHintsFlag) != 0)) {
      in(function.hints.emplace());
    }
    if (newer_record) in(function.parameter_attributes);
    read_body(in.take(in.uleb()), module_, function);
    function.has_debug_list = list_number != 0;
    if (function.has_debug_list) assign_locations(debug_list(list_number), function);
  }

  std::span<const uint64_t> debug_list(uint64_t number) const {
    if (number > list_starts_.size()) fail("debug list {} does not exist", number);
    const uint64_t begin = list_starts_[number - 1];
    const uint64_t end = number < list_starts_.size() ? list_starts_[number] : location_ids_.size();
    if (begin > end || end > location_ids_.size()) fail("debug list {} is out of range", number);
    return std::span(location_ids_).subspan(begin, end - begin);
  }

  void assign_locations(std::span<const uint64_t> list, Function& function) {
    size_t needed = 0;
    const auto next = [&] {
      const uint64_t id = needed < list.size() ? list[needed] : 0;
      ++needed;
      return id == 0 ? kUnknownLocation : module_.debug_attributes.id(id);
    };
    function.location = next();
    walk(function.body, [&](Operation& operation) { operation.location = next(); });
    if (needed != list.size()) {
      note(Irregularity::Kind::kListLength,
           fmt::format("the debug list of {} has {}, but the function and its operations need {}",
                       module_.strings[function.symbol], counted(list.size(), "id"), needed));
    }
  }

  Module module_;
  std::vector<Irregularity> irregularities_;
  std::map<Section, std::string_view> sections_;
  std::vector<uint64_t> list_starts_;
  std::vector<uint64_t> location_ids_;
};

}  // namespace

bool is_bytecode(std::string_view bytes) {
  return bytes.starts_with(kMagic);
}

ReadModule read_module(std::string_view bytes) {
  return ModuleReader().read(bytes);
}

}  // namespace plumbline::tileir
