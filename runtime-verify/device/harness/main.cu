// Runs one experiment. It is compiled in that experiment's folder, which holds the three
// generated headers: once with guards, and with -DDCU_TIMED=1 once more if times are wanted.

#ifndef DCU_TIMED
#define DCU_TIMED 0
#endif

// clang-format off
#include "runtime.h"
#include <initializer_list>
#include "plan.h"
#include "probes.h"

#include "experiment.h"
#include "libraries.h"
#include "spellings.h"
#include "kernel.h"

#include "launch.h"
#if DCU_TIMED
#include "measure.h"
#else
#include "observe.h"
#endif
// clang-format on

int main() {
  // Opening a device can take long, and is not the kernel's doing.
  dcu_harness::limitTime(60);
  const DcuDeviceProperties device = dcu_harness::openDevice();
  DCU_TRY(Free, nullptr);
  dcu_harness::limitTime(dcu_harness::plan.seconds);
  dcu_harness::runExperiment(device);
}
