#pragma once

// Runs work in forked children, so that a crash, a hang or a memory blow-up costs one task.
// A child starts as a copy of the caller, which must have no other threads running.
// A signal that ends the caller first ends the children, and waits for them.

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace dcu {

struct ChildLimits {
  double seconds = 120;
  /// Resident memory. Address space that is only reserved does not count.
  uint64_t megabytes = 4096;
};

/// Calls `work` in a child with a large stack, and returns the bytes that it returned. The error
/// is a phrase without a subject, such as "took more than 120 s". What the child writes to
/// standard output goes to standard error.
llvm::Expected<std::string> runInChild(const ChildLimits &limits,
                                       llvm::function_ref<std::string()> work);

/// The same for tasks 0 to `count` - 1, with at most `jobs` children at a time. `done` is called
/// in this process as each task ends, in any order.
void runInChildren(size_t count, unsigned jobs, const ChildLimits &limits,
                   llvm::function_ref<std::string(size_t task)> work,
                   llvm::function_ref<void(size_t task, llvm::Expected<std::string>)> done);

/// A child that works while the caller does something else. It is ended if it is destroyed first.
class BackgroundChild {
public:
  static llvm::Expected<std::unique_ptr<BackgroundChild>>
  start(llvm::function_ref<std::string()> work);
  virtual ~BackgroundChild() = default;

  /// Can be read from when there is something to `receive`.
  virtual int descriptor() const = 0;
  /// Empty until the child has ended.
  virtual std::optional<llvm::Expected<std::string>> receive() = 0;
};

} // namespace dcu
