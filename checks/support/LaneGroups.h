#pragma once

// Whether a kernel takes its threads 32 at a time, or a wave at a time.

#include "checks/support/Shortfall.h"

namespace dcu {

constexpr int64_t Warp = 32;
constexpr int64_t Wavefront = 64;

/// Whether the kernel splits its threads into groups of `size` with `/` or `%`.
bool groupsThreadsBy(const Launch &launch, int64_t size);

/// Whether `operation` has no width, or that of a wavefront.
bool spansWavefront(const WaveOperation &operation);
/// The user wrote the call, or that of a library's function which only passes it on.
bool isWrittenByUser(const WaveOperation &operation);

/// Whether `shuffle` is the widest step of a reduction or a scan that covers just 32 lanes.
bool isLastStepOfWarp(const KernelRun &run, const WaveOperation &shuffle);

/// Whether the grid falls short because the host gives 32 threads to what takes a wave.
bool countsWarpsOnHost(const Launch &launch, const Shortfall &shortfall);

/// A read of an array with an element for each 32 threads, of which each wave fills just one.
const Access *readOfWarpArray(const Launch &launch);

} // namespace dcu
