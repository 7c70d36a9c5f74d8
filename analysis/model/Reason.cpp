#include "analysis/model/Reason.h"

#include "analysis/model/Arena.h"

#include "llvm/ADT/STLExtras.h"

namespace dcu {
namespace {
thread_local OriginScope *innermost = nullptr;
} // namespace

llvm::StringRef nameOf(Reason reason) {
  switch (reason) {
  case Reason::LoadedIndex:
    return "loaded-index";
  case Reason::CallOutOfView:
    return "call-out-of-view";
  case Reason::DidNotCompile:
    return "did-not-compile";
  case Reason::Budget:
    return "budget";
  case Reason::LoopCarried:
    return "loop-carried";
  case Reason::RealNumber:
    return "real-number";
  case Reason::UnknownPointer:
    return "unknown-pointer";
  case Reason::InlineAssembly:
    return "inline-assembly";
  case Reason::OtherThread:
    return "other-thread";
  case Reason::Wraps:
    return "wraps";
  case Reason::Uninitialized:
    return "uninitialized";
  case Reason::SetElsewhere:
    return "set-elsewhere";
  case Reason::NotInstantiated:
    return "not-instantiated";
  case Reason::NoLaunch:
    return "no-launch";
  case Reason::NoProof:
    return "no-proof";
  case Reason::NotModelled:
  case Reason::Dependency:
    break;
  }
  return "not-modelled";
}

bool hasNoHoles(llvm::ArrayRef<const Origin *> skipped) {
  return llvm::all_of(skipped,
                      [](const Origin *origin) { return origin->reason == Reason::DidNotCompile; });
}

bool isOutOfView(Reason reason) {
  return reason == Reason::CallOutOfView || reason == Reason::DidNotCompile ||
         reason == Reason::SetElsewhere || reason == Reason::NotInstantiated;
}

OriginScope::OriginScope(std::function<const Site *()> locate)
    : locate(std::move(locate)), outer(std::exchange(innermost, this)) {}

OriginScope::~OriginScope() { innermost = outer; }

const Site *OriginScope::here() { return innermost ? innermost->locate() : nullptr; }

const Origin *originAt(const Site *site, Reason reason, llvm::StringRef detail) {
  return Arena::keep(Origin{reason, site, detail.str()});
}

const Origin *originHere(Reason reason, llvm::StringRef detail) {
  return originAt(OriginScope::here(), reason, detail);
}

} // namespace dcu
