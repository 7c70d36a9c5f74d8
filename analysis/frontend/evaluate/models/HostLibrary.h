#pragma once

#include "analysis/frontend/evaluate/models/HostFamily.h"

namespace dcu {

/// The C and C++ libraries on the host: clocks, the program's input, and allocation.
class HostLibrary : public HostFamily {
public:
  using HostFamily::HostFamily;

  Result call(const Call &call);

private:
  Value readClock(const Call &call);
  Result inputInteger(const Call &call);
  Result parseInteger(const Call &call);
  Result inputReal(const Call &call);
  Result scan(const Call &call);
  Result askForRanks(const Call &call);
  Result broadcast(const Call &call);
  Result extract(const Call &call);
  Result read(const Call &call);
  Result write(const Call &call);
  Result allocateBytes(const Call &call);
  Result allocateAligned(const Call &call);
  Result release(const Call &call);
  /// With `asBytes`, an object of any type is filled; else only numbers are.
  void fillArguments(const Call &call, bool asBytes);
};

} // namespace dcu
