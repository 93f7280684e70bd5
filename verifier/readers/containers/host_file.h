#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Objects, shared libraries, executables and archives of the host.
namespace plumbline::containers {

struct Member {
  std::string name;
  std::string_view bytes;
};

bool is_archive(std::string_view bytes);
bool is_elf(std::string_view bytes);
/// An ELF file that is not a cubin.
bool is_host_elf(std::string_view bytes);

std::vector<Member> archive_members(std::string_view bytes);
/// The sections that hold fatbins: those to run, and the inputs of a device link.
std::vector<Member> fatbin_sections(std::string_view bytes);

}  // namespace plumbline::containers
