#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace dcu::sim {

/// Brings unoptimised IR into the form that `decode` reads: one function, with its scalar
/// variables in registers and its blocks in the order of `Program::blocks`. Only arithmetic
/// moves: each access to memory and each branch stays as the source has it.
void flatten(llvm::Function &kernel, unsigned markedCalls);

// The steps of `flatten`.

/// Inlines every call, also through pointers. A recursion is unrolled some way; the calls that
/// remain fail when they are reached.
void inlineCalls(llvm::Function &kernel);

/// Turns `threadIdx` and the like into local variables that `__sim_special` fills.
void defineBuiltinVariables(llvm::Function &kernel);

/// Replaces `__dcu_enter` and `__dcu_leave` with a last argument to the other marks, which is true
/// in the threads that are inside all the marked calls.
void resolveMarkedCalls(llvm::Function &kernel, unsigned markedCalls);

void orderBlocks(llvm::Function &kernel);

} // namespace dcu::sim
