// The runtime, and the standard headers that GPU programs commonly include. Precompiled as one.
#pragma once

#ifdef __DCU_SDK
#include "sdk.h"
#else
#include <dcu/runtime.h>

#include <dcu/half_types.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <complex>
#include <condition_variable>
#include <cstdarg>
#include <cstddef>
#include <deque>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <string>
#include <sys/time.h>
#include <thread>
#include <tuple>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#if __cplusplus >= 201703L
#include <filesystem>
#include <optional>
#include <string_view>
#endif

#ifdef __DCU_DECLARATIONS_ONLY
#include "instantiations.h"
#endif
