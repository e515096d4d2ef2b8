// libgcc and libunwind both define _Unwind_Resume, and neither can carry on an exception that the other
// raised. Our libraries are linked with --wrap, so they resume with whichever libstdc++ is bound to.
#include "base/unwinder.h"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <span>
#include <string_view>

namespace facekit {
namespace {

constexpr const char* kResume = "_Unwind_Resume";

/// Reads it from the relocations of libstdc++. Null if that is linked statically.
void* bound_resume() noexcept {
  Dl_info info{};
  link_map* library = nullptr;
  if (dladdr1(dlsym(RTLD_DEFAULT, "__cxa_rethrow"), &info, reinterpret_cast<void**>(&library),
              RTLD_DL_LINKMAP) == 0) {
    return nullptr;
  }
  std::array<ElfW(Addr), DT_NUM> dynamic{};
  for (const ElfW(Dyn)* entry = library->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag < DT_NUM) {
      dynamic[entry->d_tag] = entry->d_un.d_ptr;
    }
  }
  // NOLINTBEGIN(performance-no-int-to-ptr)
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(dynamic[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(dynamic[DT_STRTAB]);
  for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    for (const auto& slot : std::span(reinterpret_cast<const ElfW(Rela)*>(dynamic[table]),
                                      dynamic[bytes] / sizeof(ElfW(Rela)))) {
      if (std::string_view(names + symbols[ELF64_R_SYM(slot.r_info)].st_name) == kResume) {
        return *reinterpret_cast<void**>(library->l_addr + slot.r_offset);
      }
    }
  }
  // NOLINTEND(performance-no-int-to-ptr)
  return nullptr;
}

void* library_of(void* function) {
  Dl_info info{};
  dladdr(function, &info);
  return info.dli_fbase;
}

}  // namespace

bool unwinders_differ() noexcept {
  void* bound = bound_resume();
  // A slot that is still unbound points into libstdc++ itself, and will be bound as any other.
  return bound != nullptr && bound != dlsym(RTLD_DEFAULT, kResume) &&
         library_of(bound) != library_of(dlsym(RTLD_DEFAULT, "__cxa_rethrow"));
}

}  // namespace facekit

extern "C" void __wrap__Unwind_Resume(void* exception) {
  static void* const kFunction =
      facekit::unwinders_differ() ? facekit::bound_resume() : dlsym(RTLD_DEFAULT, facekit::kResume);
  reinterpret_cast<void (*)(void*)>(kFunction)(exception);
}
