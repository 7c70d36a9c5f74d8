#include "runtime-verify/sim/ir/Flatten.h"

#include "runtime-verify/sim/machine/Program.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace dcu::sim {
namespace {

std::vector<llvm::CallInst *> callsTo(llvm::StringRef name, llvm::Function &kernel) {
  std::vector<llvm::CallInst *> calls;
  if (llvm::Function *callee = kernel.getParent()->getFunction(name))
    for (llvm::User *user : callee->users())
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(user); call && call->getFunction() == &kernel)
        calls.push_back(call);
  return calls;
}

void defineBuiltinVariable(llvm::Function &kernel, llvm::StringRef name, Special first,
                           unsigned fields) {
  llvm::Module &module = *kernel.getParent();
  llvm::GlobalVariable *variable = module.getNamedGlobal(name);
  if (!variable || !variable->isDeclaration())
    return;
  llvm::convertUsersOfConstantsToInstructions({variable}, &kernel);

  llvm::IRBuilder<> builder(&kernel.front(), kernel.front().begin());
  llvm::Type *word = builder.getInt32Ty();
  const llvm::FunctionCallee read = module.getOrInsertFunction("__sim_special", word, word);
  llvm::Value *local = builder.CreateAlloca(llvm::ArrayType::get(word, fields), nullptr, name);
  for (unsigned field = 0; field < fields; ++field)
    builder.CreateStore(
        builder.CreateCall(read, builder.getInt32(static_cast<unsigned>(first) + field)),
        builder.CreateConstGEP1_32(word, local, field));
  variable->replaceUsesWithIf(builder.CreateAddrSpaceCast(local, variable->getType()),
                              [&](const llvm::Use &use) {
                                auto *user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
                                return user && user->getFunction() == &kernel;
                              });
}

void promoteVariables(llvm::Function &kernel) {
  // SROA looks at the entry block only, and the inliner may have split it.
  llvm::BasicBlock &entry = kernel.front();
  for (llvm::BasicBlock &block : llvm::drop_begin(kernel))
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(block))
      if (llvm::isa<llvm::AllocaInst>(instruction) &&
          llvm::isa<llvm::Constant>(instruction.getOperand(0)))
        instruction.moveBefore(entry.begin());

  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
  analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
  llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(kernel, analyses);
  for (llvm::CallInst *read : callsTo("__sim_special", kernel))
    if (read->use_empty())
      read->eraseFromParent();
}

/// Address arithmetic is most of an inner loop's work, and much of it is the same in each turn.
void hoistAddresses(llvm::Function &kernel) {
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  for (const llvm::Loop *loop : loops.getLoopsInPreorder())
    for (llvm::BasicBlock *block : loop->blocks())
      for (llvm::Instruction &instruction : llvm::make_early_inc_range(*block))
        if (bool moved = false;
            llvm::isa<llvm::GetElementPtrInst, llvm::SExtInst, llvm::ZExtInst>(instruction))
          loop->makeLoopInvariant(&instruction, moved);
}

/// Values that cross from one block to the next have to be copied.
void joinStraightBlocks(llvm::Function &kernel) {
  for (llvm::BasicBlock &block : llvm::make_early_inc_range(kernel))
    llvm::MergeBlockIntoPredecessor(&block);
}

/// Lanes that `continue` have to wait for the others before the next turn of the loop.
void giveLoopsOneLatch(llvm::Function &kernel) {
  llvm::DominatorTree dominators(kernel);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop *loop : loops.getLoopsInPreorder()) {
    llvm::SmallVector<llvm::BasicBlock *> latches;
    loop->getLoopLatches(latches);
    // A lone latch that an inner loop shares would let lanes overtake too.
    if (latches.size() > 1 || loops.getLoopFor(latches.front()) != loop)
      llvm::SplitBlockPredecessors(loop->getHeader(), latches, ".latch", &dominators, &loops);
  }
}

/// Moves the blocks of `loop` (null for the function) to the end, with inner loops in one piece.
void appendBlocks(const llvm::Loop *loop, llvm::ArrayRef<llvm::BasicBlock *> order,
                  const llvm::LoopInfo &loops) {
  for (llvm::BasicBlock *block : order) {
    const llvm::Loop *owner = loops.getLoopFor(block);
    if (owner == loop)
      block->moveAfter(&block->getParent()->back());
    else if (owner && owner->getHeader() == block && owner->getParentLoop() == loop)
      appendBlocks(owner, order, loops);
  }
}

} // namespace

void defineBuiltinVariables(llvm::Function &kernel) {
  defineBuiltinVariable(kernel, "threadIdx", Special::ThreadIndex, 3);
  defineBuiltinVariable(kernel, "blockIdx", Special::BlockIndex, 3);
  defineBuiltinVariable(kernel, "blockDim", Special::BlockSize, 3);
  defineBuiltinVariable(kernel, "gridDim", Special::GridSize, 3);
  defineBuiltinVariable(kernel, "warpSize", Special::WaveSize, 1);
}

void resolveMarkedCalls(llvm::Function &kernel, unsigned markedCalls) {
  llvm::IRBuilder<> builder(&kernel.front(), kernel.front().begin());
  llvm::Type *word = builder.getInt32Ty();
  llvm::Value *depths = builder.CreateAlloca(llvm::ArrayType::get(word, markedCalls + 1));
  for (unsigned call = 0; call < markedCalls; ++call)
    builder.CreateStore(builder.getInt32(0), builder.CreateConstGEP1_32(word, depths, call));

  for (const auto &[name, step] : {std::pair{"__dcu_enter", 1U}, {"__dcu_leave", -1U}})
    for (llvm::CallInst *call : callsTo(name, kernel)) {
      builder.SetInsertPoint(call);
      llvm::Value *depth = builder.CreateGEP(word, depths, call->getArgOperand(0));
      builder.CreateStore(
          builder.CreateAdd(builder.CreateLoad(word, depth), builder.getInt32(step)), depth);
      call->eraseFromParent();
    }

  for (const llvm::StringRef name : {"access", "branch", "reach"})
    for (llvm::CallInst *mark : callsTo(("__dcu_" + name).str(), kernel)) {
      builder.SetInsertPoint(mark);
      llvm::Value *inside = builder.getTrue();
      for (unsigned call = 0; call < markedCalls; ++call) {
        llvm::Value *depth =
            builder.CreateLoad(word, builder.CreateConstGEP1_32(word, depths, call));
        inside = builder.CreateAnd(builder.CreateIsNotNull(depth), inside);
      }
      llvm::SmallVector<llvm::Value *> arguments(mark->args());
      arguments.push_back(inside);
      auto *type = llvm::FunctionType::get(builder.getVoidTy(), /*isVarArg=*/true);
      builder.CreateCall(kernel.getParent()->getOrInsertFunction(("__sim_" + name).str(), type),
                         arguments);
      mark->eraseFromParent();
    }
}

void orderBlocks(llvm::Function &kernel) {
  giveLoopsOneLatch(kernel);
  // Waves take turns between blocks, so a barrier has to end its block.
  for (llvm::CallInst *barrier : callsTo("__sim_barrier", kernel))
    barrier->getParent()->splitBasicBlock(barrier->getNextNode());

  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  const llvm::ReversePostOrderTraversal<llvm::Function *> traversal(&kernel);
  appendBlocks(nullptr, llvm::to_vector(traversal), loops);
}

void flatten(llvm::Function &kernel, unsigned markedCalls) {
  inlineCalls(kernel);
  llvm::EliminateUnreachableBlocks(kernel);
  defineBuiltinVariables(kernel);
  resolveMarkedCalls(kernel, markedCalls);
  promoteVariables(kernel);
  joinStraightBlocks(kernel);
  hoistAddresses(kernel);
  orderBlocks(kernel);
}

} // namespace dcu::sim
