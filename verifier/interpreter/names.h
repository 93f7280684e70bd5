#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "interpreter/program.h"

namespace plumbline::interpreter {

/// Whether it has one place for the whole run, or for a whole block.
bool is_static(const ptx::Declaration& declaration);

/// Gives each name and number in a function its slot, and lays out the frame.
class Names {
 public:
  struct Meaning {
    Slot slot = kSinkSlot;
    /// Null for a number, a special register and a function. For a variable the slot has its
    /// address.
    const ptx::Declaration* declaration = nullptr;

    bool is_register() const {
      return declaration != nullptr && declaration->space == ptx::Space::kReg;
    }
  };

  /// `routine` has its module and its function.
  Names(Program& program, Routine& routine);

  /// As seen from a block of the function. These throw Error.
  Meaning find(std::string_view text, uint32_t block, Type type);
  const ptx::Label& label(std::string_view name, uint32_t block) const;
  Port port(std::string_view text, uint32_t block);
  bool is_declared(std::string_view name, uint32_t block) const;
  Slot constant(uint64_t value);

 private:
  using Key = std::pair<uint32_t, std::string_view>;

  void lay_out();
  const ptx::Declaration* declaration_of(std::string_view name, uint32_t block) const;
  Slot slot_of(const ptx::Declaration& declaration, std::string_view name);
  Slot add_slot(Cell initial);
  Slot add_frame_value(uint64_t (*base)(const Thread&), uint64_t offset);

  Program& program_;
  Routine& routine_;
  const ptx::Function& function_;
  std::multimap<Key, const ptx::Declaration*> declarations_;
  std::map<Key, const ptx::Label*> labels_;
  std::map<const ptx::Declaration*, uint64_t> offsets_;
  std::map<std::pair<const ptx::Declaration*, std::string_view>, Slot> slots_;
  std::map<uint64_t, Slot> constants_;
};

}  // namespace plumbline::interpreter
