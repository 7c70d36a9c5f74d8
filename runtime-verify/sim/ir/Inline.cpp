#include "runtime-verify/sim/ir/Flatten.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <deque>

namespace dcu::sim {
namespace {

// In IR instructions, before variables are promoted.
constexpr uint64_t MaxSize = 1'000'000;
constexpr uint64_t MaxSizeOfRecursion = 30'000;
constexpr size_t MaxDepthOfRecursion = 64;

class Inliner {
public:
  explicit Inliner(llvm::Function &kernel) {
    for (llvm::Function &function : *kernel.getParent())
      if (&function != &kernel && function.hasAddressTaken())
        pointedTo.push_back(&function);
    for (llvm::Instruction &instruction : llvm::instructions(kernel))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        pending.push_back({call, {&kernel}});
  }

  /// Breadth first, so that a branching recursion gets the same depth everywhere.
  void run() {
    for (; !pending.empty(); pending.pop_front()) {
      const Call &call = pending.front();
      if (call.site->isIndirectCall())
        tryEachTarget(call);
      else if (llvm::Function *callee = call.site->getCalledFunction())
        expand(call, *callee);
    }
  }

private:
  struct Call {
    llvm::CallBase *site;
    std::vector<const llvm::Function *> callers;
  };

  void tryEachTarget(const Call &call) {
    for (llvm::Function *target : pointedTo)
      if (target->getFunctionType() == call.site->getFunctionType())
        pending.push_back({&llvm::promoteCallWithIfThenElse(*call.site, target), call.callers});
  }

  void expand(const Call &call, llvm::Function &callee) {
    if (callee.isDeclaration() || size > MaxSize)
      return;
    const unsigned growth = callee.getInstructionCount();
    if (const size_t depth = llvm::count(call.callers, &callee)) {
      if (depth >= MaxDepthOfRecursion || sizeOfRecursion > MaxSizeOfRecursion)
        return;
      sizeOfRecursion += growth;
    }
    llvm::InlineFunctionInfo inlined;
    if (!llvm::InlineFunction(*call.site, inlined, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr,
                              /*InsertLifetime=*/false)
             .isSuccess())
      return;
    size += growth;
    for (llvm::CallBase *inner : inlined.InlinedCallSites) {
      pending.push_back({inner, call.callers});
      pending.back().callers.push_back(&callee);
    }
  }

  std::vector<llvm::Function *> pointedTo;
  std::deque<Call> pending;
  uint64_t size = 0;
  uint64_t sizeOfRecursion = 0;
};

} // namespace

void inlineCalls(llvm::Function &kernel) { Inliner(kernel).run(); }

} // namespace dcu::sim
