#include "analysis/frontend/evaluate/GpuLibraries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

struct Library {
  /// What follows `hip`, `roc` or `cu` in the names of its functions.
  llvm::StringLiteral name;
  /// Parts of those names, between spaces.
  llvm::StringLiteral operations;
};

constexpr Library Libraries[] = {
    {"blas", "gemm gemv geam axpy symm syrk herk trmm trsm matmul getrfbatched getribatched "
             "getrsbatched geqrfbatched gelsbatched"},
    {"fft", "exec"},
    {"rand", "generate"},
    {"sparse", "spmv spmm sddmm"},
    {"dnn", "forward backward"},
};

/// These prepare an operation whose name they share.
constexpr llvm::StringLiteral Preparations =
    "desc algo pref attribute size find info create destroy generator preprocess solutions seeds";

bool containsAny(llvm::StringRef text, llvm::StringRef words) {
  return llvm::any_of(llvm::split(words, ' '),
                      [&](llvm::StringRef word) { return text.contains_insensitive(word); });
}

} // namespace

bool queuesDeviceWork(llvm::StringRef function) {
  if (function.consume_front("nccl"))
    return containsAny(function, "reduce broadcast bcast gather alltoall");
  if (!function.consume_front("hip") && !function.consume_front("roc") &&
      !function.consume_front("cu"))
    return false;
  return llvm::any_of(Libraries, [&](const Library &library) {
    return function.starts_with(library.name) && containsAny(function, library.operations) &&
           !containsAny(function, Preparations);
  });
}

} // namespace dcu
