#include "analysis/model/Arena.h"

namespace dcu {
namespace {
thread_local Arena *innermost = nullptr;
} // namespace

Arena::Arena() : outer(std::exchange(innermost, this)) {}

Arena::~Arena() { innermost = outer; }

Arena &Arena::current() {
  if (!innermost)
    llvm::report_fatal_error("the model is used outside an Arena");
  return *innermost;
}

} // namespace dcu
