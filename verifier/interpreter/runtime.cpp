#include "interpreter/runtime.h"

#include <bit>

#include <fmt/printf.h>

#include "support/text.h"

namespace plumbline::interpreter {
namespace {

constexpr size_t kStringLimit = 65536;
constexpr size_t kPrintedLimit = 16 * kMebibyte;
constexpr std::string_view kHeapName = "memory from malloc";

uint64_t load_generic(Thread& thread, uint64_t address, size_t size) {
  const Thread::Place place = thread.access(ptx::Space::kGeneric, address, size, false);
  return place.region->load(place.address, size).bits;
}

std::string string_at(Thread& thread, uint64_t address) {
  std::string text;
  while (const uint64_t byte = load_generic(thread, address + text.size(), 1)) {
    if (text.size() == kStringLimit)
      fail("a string is longer than the limit of {} bytes", kStringLimit);
    text.push_back(static_cast<char>(byte));
  }
  return text;
}

class Printer {
 public:
  /// The arguments lie at `values`, each aligned to its size.
  Printer(Thread& thread, uint64_t values) : thread_(thread), next_(values) {}

  /// Gives the number of arguments.
  uint64_t print(std::string_view format) {
    std::string& out = thread_.block().printed;
    for (size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
      const size_t end = format.find_first_not_of("#0- +.123456789hlzjt", percent + 1);
      if (end == std::string_view::npos) break;
      out += format.substr(0, percent);
      out += converted(format.substr(percent, end + 1 - percent));
      format.remove_prefix(end + 1);
      if (out.size() > kPrintedLimit) break;
    }
    out += format;
    if (out.size() > kPrintedLimit)
      fail("the kernel prints more than the limit of {} MiB", kPrintedLimit / kMebibyte);
    return count_;
  }

 private:
  uint64_t take(size_t size) {
    ++count_;
    next_ = aligned_up(next_, size) + size;
    return load_generic(thread_, next_ - size, size);
  }

  std::string converted(std::string_view field) {
    const char letter = field.back();
    if (letter == '%') return "%";
    const size_t modifier = field.find_first_of("hlzjt");
    const std::string plain =
        std::string(field.substr(0, std::min(modifier, field.size() - 1))) + letter;
    for (const std::string_view number :
         split(std::string_view(plain).substr(1, plain.size() - 2), '.')) {
      if (number.size() - std::min(number.find_first_of("123456789"), number.size()) > 4)
        fail("a field of printf is wider than the limit of 9999");
    }
    const bool is_long = modifier != std::string_view::npos && field[modifier] != 'h';
    Type type = {
        contains(std::string_view("di"), letter) ? Type::Kind::kSigned : Type::Kind::kUnsigned, 64};
    if (!is_long) type.bits = 32U >> std::min<ptrdiff_t>(std::ranges::count(field, 'h'), 2);
    try {
      if (letter == 's') return fmt::sprintf(plain, string_at(thread_, take(8)));
      if (letter == 'p') return fmt::format("{:#x}", take(8));
      if (contains(std::string_view("aAeEfFgG"), letter))
        return fmt::sprintf(plain, std::bit_cast<double>(take(8)));
      const uint64_t value = type.extend(take(is_long ? 8 : 4));
      return type.is_signed() ? fmt::sprintf(plain, static_cast<int64_t>(value))
                              : fmt::sprintf(plain, value);
    } catch (const fmt::format_error&) {
      fail("the interpreter lacks the field \"{}\" of printf", abbreviate(field, 40));
    }
  }

  Thread& thread_;
  uint64_t next_;
  uint64_t count_ = 0;
};

void free_allocation(Memory& memory, uint64_t address) {
  if (address == 0) return;
  Region* region = memory.global_at(address);
  if (region == nullptr || region->base != address || region->name != kHeapName)
    fail("free is given {:#x}, which is not from malloc", address);
  memory.free_global(*region);
}

}  // namespace

uint64_t call_runtime(Thread& thread, std::string_view name,
                      std::span<const std::vector<Cell>> arguments) {
  const auto argument = [&](size_t index) {
    if (index >= arguments.size() || arguments[index].empty())
      fail("a call of {} has too few arguments", name);
    return arguments[index].front().bits;
  };
  Memory& memory = thread.block().program.memory();
  if (name == "vprintf") return Printer(thread, argument(1)).print(string_at(thread, argument(0)));
  if (name == "malloc") return memory.add_global(std::string(kHeapName), argument(0)).base;
  if (name == "__assertfail")
    throw Trap("an assert fails: " + abbreviate(string_at(thread, argument(0)), 400));
  if (name != "free") fail("the kernel calls {}, which no file defines", abbreviate(name, 200));
  free_allocation(memory, argument(0));
  return 0;
}

}  // namespace plumbline::interpreter
