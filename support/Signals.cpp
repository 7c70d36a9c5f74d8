#include "support/Signals.h"

#include "llvm/ADT/STLExtras.h"

namespace dcu {
namespace {

/// Schedulers warn with SIGUSR1 or SIGXCPU before they kill.
constexpr int EndingSignals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                 SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/// Not those that are ignored, as under `nohup`: held back, they would count as interruptions.
sigset_t endingSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : EndingSignals)
    if (struct sigaction action{};
        sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  return signals;
}

} // namespace

DeferredSignals::DeferredSignals() {
  const sigset_t signals = endingSignals();
  pthread_sigmask(SIG_BLOCK, &signals, &before);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

bool isInterrupted() {
  sigset_t pending;
  sigpending(&pending);
  return llvm::any_of(EndingSignals, [&](int number) { return sigismember(&pending, number); });
}

void stopDeferringSignals() {
  const sigset_t signals = endingSignals();
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

} // namespace dcu
