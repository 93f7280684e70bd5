#include "source/libraries.h"

#include <algorithm>
#include <initializer_list>

namespace plumbline {
namespace {

bool has_any_folder(std::string_view path, std::initializer_list<std::string_view> folders) {
  return std::ranges::any_of(folders, [&](std::string_view folder) {
    return path.find(folder) != std::string_view::npos;
  });
}

}  // namespace

bool is_installed(std::string_view path) {
  return has_any_folder(path, {"/site-packages/", "/dist-packages/", "/usr/include/",
                               "/usr/local/cuda", "/rustc/", "/.cargo/registry/"});
}

bool belongs_to_a_compiler(std::string_view path) {
  return has_any_folder(path, {"/triton/language/", "/torch/_inductor/runtime/", "/warp/native/",
                               "/numba_cuda/numba/", "-packages/numba/", "-packages/cuda/tile/",
                               "-packages/nvidia/", "/usr/local/cuda", "/rustc/"});
}

}  // namespace plumbline
