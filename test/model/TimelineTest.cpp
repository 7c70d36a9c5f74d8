#include "analysis/model/Arena.h"
#include "analysis/timeline/BufferStates.h"
#include "analysis/timeline/Ordering.h"

#include <gtest/gtest.h>

namespace dcu {
namespace {

using Kind = HostEvent::Kind;

class Events : public testing::Test {
protected:
  size_t add(HostEvent event) {
    event.guard = event.guard.exists() ? event.guard : 1;
    timeline.events.push_back(std::move(event));
    return timeline.events.size() - 1;
  }
  bool runsAtTheEnd(size_t work) {
    return Ordering(timeline, solver).mayBeRunningAt(work, timeline.events.size());
  }

  Arena arena;
  Solver solver;
  Timeline timeline;
  const Buffer first{Buffer::Kind::NonBlockingStream};
  const Buffer second{Buffer::Kind::NonBlockingStream};
  const Buffer mark{Buffer::Kind::Event};
};

TEST_F(Events, AnEventTiesTwoStreams) {
  const size_t producer = add({.kind = Kind::Launch, .stream = {&first}});
  const size_t early = add({.kind = Kind::Launch, .stream = {&second}});
  add({.kind = Kind::RecordEvent, .stream = {&first}, .event = {&mark}});
  add({.kind = Kind::StreamWaitsForEvent, .stream = {&second}, .event = {&mark}});
  const size_t late = add({.kind = Kind::Launch, .stream = {&second}});
  Ordering ordering(timeline, solver);
  EXPECT_TRUE(ordering.precedesOnDevice(producer, late));
  EXPECT_FALSE(ordering.precedesOnDevice(producer, early));
}

TEST_F(Events, OnlyAWaitThatCoversItEndsWork) {
  const size_t work = add({.kind = Kind::Launch, .stream = {&first}});
  add({.kind = Kind::WaitForStream, .stream = {&second}});
  add({.kind = Kind::BlockingCopy});
  add({.kind = Kind::FreeInOrder, .stream = {&first}});
  EXPECT_TRUE(runsAtTheEnd(work));
  add({.kind = Kind::Free});
  EXPECT_FALSE(runsAtTheEnd(work));
}

TEST_F(Events, AWaitUnderAnOptionLeavesTheOtherPath) {
  const Expr verbose = makeInput("verbose") > 0;
  const size_t work = add({.kind = Kind::Launch});
  add({.kind = Kind::WaitForDevice, .guard = verbose});
  Ordering ordering(timeline, solver);
  EXPECT_TRUE(ordering.mayBeRunningAt(work, 2));
  EXPECT_FALSE(ordering.mayBeRunningAt(work, 2, verbose));
  EXPECT_FALSE(ordering.isNeverWaitedFor(work));
}

TEST_F(Events, ABufferIsAllocatedRegisteredAndFreed) {
  const Buffer data{Buffer::Kind::Pinned};
  const Expr failed = makeInput("status") > 0;
  const size_t allocation = add({.kind = Kind::Allocate, .buffer = &data, .callee = "malloc"});
  const size_t registration = add({.kind = Kind::Register, .buffer = &data});
  const size_t release = add({.kind = Kind::FreeOnHost, .guard = failed, .buffer = &data});
  const BufferStates states(timeline);
  EXPECT_EQ(states.stateAt(data, allocation).allocation, nullptr);
  EXPECT_EQ(states.stateAt(data, registration).allocation, &timeline.events[allocation]);
  EXPECT_EQ(states.stateAt(data, registration).kind, Buffer::Kind::Pageable);
  EXPECT_EQ(states.stateAt(data, release).kind, Buffer::Kind::Pinned);
  EXPECT_TRUE(states.stateAt(data, release).isFreed.is(0));
  EXPECT_EQ(states.stateAt(data, release + 1).isFreed, failed);
}

} // namespace
} // namespace dcu
