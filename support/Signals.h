#pragma once

#include <csignal>

namespace dcu {

/// Holds back the signals that end a program, such as Ctrl-C's, until the end of a scope. What is
/// written in the scope is thus written whole, and its destructors run. A long wait in it should
/// ask `isInterrupted` and give up. Scopes nest.
class DeferredSignals {
public:
  DeferredSignals();
  ~DeferredSignals();
  DeferredSignals(const DeferredSignals &) = delete;
  DeferredSignals &operator=(const DeferredSignals &) = delete;

private:
  sigset_t before{};
};

/// Whether a signal is being held back.
bool isInterrupted();

/// For a child process, which is outside the scopes that it was forked in.
void stopDeferringSignals();

} // namespace dcu
