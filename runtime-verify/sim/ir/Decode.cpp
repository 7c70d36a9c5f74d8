#include "runtime-verify/sim/ir/Decode.h"

#include "runtime-verify/sim/ir/Decoder.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"

#include <cstring>

namespace dcu::sim {
namespace {

bool outlivesItsBlock(const llvm::Instruction &instruction) {
  return llvm::any_of(instruction.uses(), [&](const llvm::Use &use) {
    const auto *user = llvm::cast<llvm::Instruction>(use.getUser());
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(user);
    return (phi ? phi->getIncomingBlock(use) : user->getParent()) != instruction.getParent();
  });
}

bool isBarrier(const llvm::Instruction *instruction) {
  const auto *call = llvm::dyn_cast_or_null<llvm::CallInst>(instruction);
  return call && call->getCalledOperand()->getName() == "__sim_barrier";
}

bool ordersBlocks(const llvm::Instruction &instruction) {
  const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  // To add nothing is a way to read a flag.
  const auto *amount =
      update ? llvm::dyn_cast<llvm::ConstantInt>(update->getValOperand()) : nullptr;
  return llvm::isa<llvm::FenceInst, llvm::AtomicCmpXchgInst>(instruction) ||
         (amount && amount->isZero()) ||
         (update && update->getOperation() == llvm::AtomicRMWInst::Xchg) ||
         (load && !load->isSimple());
}

/// The conditional branch that a block runs into, if it does.
llvm::BasicBlock *nextBranch(llvm::BasicBlock *block) {
  while (llvm::BasicBlock *next = block->getSingleSuccessor()) {
    if (!next->getSinglePredecessor())
      return nullptr;
    block = next;
  }
  return block;
}

} // namespace

Decoder::Decoder(llvm::Function &kernel, const Launch &launch, const Limits &limits)
    : kernel(kernel), launch(launch), layout(kernel.getDataLayout()),
      memory(program, layout, launch, limits) {}

llvm::Expected<Program> Decoder::run() {
  if (llvm::Error error = bindArguments())
    return error;
  for (llvm::BasicBlock &source : kernel) {
    blockNumbers[&source] = program.blocks.size();
    program.blocks.emplace_back();
    for (llvm::PHINode &phi : source.phis())
      for (size_t left = leavesOf(phi.getType()).size(); left; --left)
        lasting[&phi].push_back(newKept());
  }
  for (llvm::BasicBlock &source : kernel)
    decodeBlock(source);
  findArms();
  if (llvm::Error error = memory.takeError())
    return error;
  return std::move(program);
}

llvm::Error Decoder::bindArguments() {
  if (kernel.arg_size() != launch.arguments.size())
    return llvm::createStringError("the kernel takes " + llvm::Twine(kernel.arg_size()) +
                                   " arguments, and the launch has " +
                                   llvm::Twine(launch.arguments.size()));
  for (llvm::Argument &parameter : kernel.args()) {
    const llvm::ArrayRef<uint8_t> bytes = launch.arguments[parameter.getArgNo()];
    Registers &registers = lasting[&parameter];
    if (parameter.hasByRefAttr() || parameter.hasByValAttr()) {
      registers = {constant(memory.addArgument(parameter.getName(), bytes))};
      continue;
    }
    for (const Leaf &leaf : leavesOf(parameter.getType())) {
      const uint64_t size = layout.getTypeStoreSize(leaf.type);
      uint64_t bits = 0;
      if (size > sizeof bits || leaf.offset + size > bytes.size())
        return llvm::createStringError("argument " + llvm::Twine(parameter.getArgNo() + 1) +
                                       " does not fit its parameter");
      std::memcpy(&bits, &bytes[leaf.offset], size);
      registers.push_back(constant(bits & lowBits(bitsOf(leaf.type))));
    }
  }
  return llvm::Error::success();
}

void Decoder::decodeBlock(llvm::BasicBlock &source) {
  block = &program.blocks[blockNumbers[&source]];
  temporariesInBlock = 0;
  local.clear();
  for (llvm::Instruction &instruction : source) {
    line = lineOf(instruction);
    block->line = isBarrier(&instruction) ? line : block->line;
    program.ordersBlocks |= ordersBlocks(instruction);
    if (instruction.isTerminator()) {
      decodeExit(instruction);
    } else if (!llvm::isa<llvm::PHINode>(instruction)) {
      const size_t before = block->code.size();
      const Registers registers = decodeInstruction(instruction);
      block->cost += block->code.size() > before && block->code.back().op < Op::MarkBounds;
      define(instruction, registers);
    }
  }
}

Registers Decoder::decodeInstruction(llvm::Instruction &instruction) {
  const auto isTooWide = [&](const llvm::Value *value) {
    return llvm::any_of(leavesOf(value->getType()),
                        [](Leaf leaf) { return bitsOf(leaf.type) > 64; });
  };
  if (isTooWide(&instruction) || llvm::any_of(instruction.operand_values(), isTooWide))
    return unsupported("numbers of more than 64 bits");

  switch (instruction.getOpcode()) {
  case llvm::Instruction::Alloca: {
    const auto &variable = llvm::cast<llvm::AllocaInst>(instruction);
    if (const std::optional<llvm::TypeSize> size = variable.getAllocationSize(layout))
      return {constant(memory.addLocal(variable, *size))};
    return unsupported("local arrays of variable length");
  }
  case llvm::Instruction::GetElementPtr:
    return decodeAddress(llvm::cast<llvm::GetElementPtrInst>(instruction));
  case llvm::Instruction::Load:
    return decodeTransfer(instruction, instruction.getType(), instruction.getOperand(0), nullptr);
  case llvm::Instruction::Store:
    return decodeTransfer(instruction, instruction.getOperand(0)->getType(),
                          instruction.getOperand(1), instruction.getOperand(0));
  case llvm::Instruction::AtomicRMW:
    return decodeUpdate(llvm::cast<llvm::AtomicRMWInst>(instruction));
  case llvm::Instruction::AtomicCmpXchg:
    return decodeExchange(llvm::cast<llvm::AtomicCmpXchgInst>(instruction));
  case llvm::Instruction::Fence:
    emit({.op = Op::Fence});
    return {};
  case llvm::Instruction::Call:
    return decodeCall(llvm::cast<llvm::CallInst>(instruction));
  case llvm::Instruction::ExtractValue:
  case llvm::Instruction::InsertValue:
  case llvm::Instruction::ExtractElement:
  case llvm::Instruction::InsertElement:
  case llvm::Instruction::ShuffleVector:
    return decodeRearrangement(instruction);
  default:
    return decodeArithmetic(instruction);
  }
}

void Decoder::define(llvm::Instruction &instruction, const Registers &registers) {
  Registers &here = local[&instruction] = registers;
  here.resize(leavesOf(instruction.getType()).size());
  if (!outlivesItsBlock(instruction))
    return;
  for (RegisterId value : here) {
    // A kept register is copied too: a phi's may change while this value is still wanted.
    if (value.bank != RegisterId::Constant) {
      const RegisterId kept = newKept();
      block->code.push_back({.op = Op::Keep, .result = kept, .a = value});
      value = kept;
    }
    lasting[&instruction].push_back(value);
  }
}

void Decoder::decodeExit(llvm::Instruction &exit) {
  llvm::BasicBlock &source = *exit.getParent();
  if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(&exit)) {
    edgeTo(source, *branch->getSuccessor(0));
    block->exit = isBarrier(exit.getPrevNode()) ? Block::Exit::Barrier : Block::Exit::Jump;
    if (branch->isConditional()) {
      block->exit = Block::Exit::Branch;
      block->condition = scalar(branch->getCondition());
      block->cases.push_back({0, edgeTo(source, *branch->getSuccessor(1))});
    }
  } else if (auto *choice = llvm::dyn_cast<llvm::SwitchInst>(&exit)) {
    edgeTo(source, *choice->getDefaultDest());
    block->exit = Block::Exit::Branch;
    block->condition = scalar(choice->getCondition());
    for (const auto &entry : choice->cases())
      block->cases.push_back(
          {memory.evaluate(*entry.getCaseValue()), edgeTo(source, *entry.getCaseSuccessor())});
  } else if (llvm::isa<llvm::UnreachableInst>(exit)) {
    fail(
        "the kernel reached code that it declares unreachable, or left a function without a value");
  } else if (!llvm::isa<llvm::ReturnInst>(exit)) {
    unsupported("the instruction '" + llvm::Twine(exit.getOpcodeName()) + "'");
  }
}

uint32_t Decoder::edgeTo(llvm::BasicBlock &from, llvm::BasicBlock &to) {
  Edge edge{.target = blockNumbers[&to]};
  for (uint32_t index = 0; index < block->edges.size(); ++index)
    if (block->edges[index].target == edge.target)
      return index;

  for (llvm::PHINode &phi : to.phis()) {
    const Registers sources = valueOf(phi.getIncomingValueForBlock(&from));
    for (const auto [target, source] : llvm::zip(lasting[&phi], sources))
      if (target != source)
        edge.moves.push_back({target, source});
  }
  for (Edge::Move &move : edge.moves)
    if (llvm::any_of(edge.moves, [&](const Edge::Move &other) { return other.to == move.from; }))
      move.from = integer(IntegerOp::Or, 64, move.from);
  block->edges.push_back(std::move(edge));
  return block->edges.size() - 1;
}

/// The innermost line that is the user's: an extract names only their files without a folder.
LineId Decoder::lineOf(const llvm::Instruction &instruction) {
  const llvm::DILocation *at = instruction.getDebugLoc().get();
  while (at && (at->getFilename().contains('/') || at->getLine() == 0))
    at = at->getInlinedAt();
  if (!at || program.lines.size() > MaxLineId)
    return 0;
  const auto [entry, isNew] =
      lineIds.try_emplace({at->getFilename().str(), at->getLine()}, program.lines.size());
  if (isNew)
    program.lines.push_back(entry->first);
  return entry->second;
}

void Decoder::findArms() {
  if (branchMarks.empty())
    return;
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  for (llvm::BasicBlock *mark : branchMarks) {
    llvm::BasicBlock *source = nextBranch(mark);
    if (!source)
      continue;
    Block &branch = program.blocks[blockNumbers[source]];
    branch.isFlagged = true;
    const llvm::Loop *loop = loops.getLoopFor(source);
    for (llvm::BasicBlock *first : llvm::successors(source)) {
      if (first->getUniquePredecessor() != source)
        continue;
      const auto edge = llvm::find_if(
          branch.edges, [&](const Edge &each) { return each.target == blockNumbers[first]; });
      llvm::SmallVector<llvm::BasicBlock *> arm;
      dominators.getDescendants(first, arm);
      // Lanes that leave a loop wait for the others, and so split nothing.
      for (llvm::BasicBlock *part : arm)
        if (!loop || loop->contains(part))
          program.blocks[blockNumbers[part]].arm = edge - branch.edges.begin();
    }
  }
}

llvm::SmallVector<Leaf, 4> Decoder::leavesOf(llvm::Type *type, uint64_t offset) const {
  llvm::SmallVector<Leaf, 4> leaves;
  const auto addElements = [&](llvm::Type *element, uint64_t count) {
    for (uint64_t index = 0; index < count; ++index)
      leaves.append(leavesOf(element, offset + index * layout.getTypeAllocSize(element)));
  };
  if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned field = 0; field < record->getNumElements(); ++field)
      leaves.append(leavesOf(record->getElementType(field),
                             offset + layout.getStructLayout(record)->getElementOffset(field)));
  } else if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    addElements(array->getElementType(), array->getNumElements());
  } else if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    addElements(vector->getElementType(), vector->getNumElements());
  } else if (type->isSized()) {
    leaves.push_back({type, offset});
  }
  return leaves;
}

Registers Decoder::valueOf(llvm::Value *value) {
  auto *fixed = llvm::dyn_cast<llvm::Constant>(value);
  if (!fixed) {
    const auto here = local.find(value);
    return here != local.end() ? here->second : lasting.lookup(value);
  }
  if (!value->getType()->isAggregateType() && !value->getType()->isVectorTy())
    return {constant(memory.evaluate(*fixed))};
  Registers registers;
  const size_t count = leavesOf(value->getType()).size();
  for (unsigned index = 0; registers.size() < count; ++index) {
    llvm::Constant *part = fixed->getAggregateElement(index);
    if (!part) {
      unsupported("constant expressions of vector type");
      return Registers(count);
    }
    registers.append(valueOf(part));
  }
  return registers;
}

RegisterId Decoder::constant(uint64_t bits) {
  const auto [entry, isNew] = constantNumbers.try_emplace(bits, program.constants.size());
  if (isNew)
    program.constants.push_back(bits);
  return {RegisterId::Constant, entry->second};
}

RegisterId Decoder::emit(Instruction instruction) {
  instruction.line = line;
  instruction.result = {RegisterId::Temporary, temporariesInBlock++};
  program.temporaries = std::max(program.temporaries, temporariesInBlock);
  block->code.push_back(instruction);
  return instruction.result;
}

Registers Decoder::fail(const llvm::Twine &reason) {
  emit({.op = Op::Fail, .detail = program.failures.size()});
  program.failures.push_back(reason.str());
  return {};
}

Registers Decoder::unsupported(const llvm::Twine &what) {
  return fail("the simulator does not support " + what);
}

llvm::Expected<Program> decode(llvm::Function &kernel, const Launch &launch, const Limits &limits) {
  return Decoder(kernel, launch, limits).run();
}

} // namespace dcu::sim
