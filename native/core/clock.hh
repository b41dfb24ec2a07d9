#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace secondseat {

using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;

inline Instant after(double milliseconds) {
  return Clock::now() + std::chrono::microseconds(static_cast<int64_t>(milliseconds * 1000));
}

// Rounded up and never negative, as poll() wants it.
inline int millisecondsUntil(Instant instant) {
  const int64_t left = std::chrono::ceil<std::chrono::milliseconds>(instant - Clock::now()).count();
  return static_cast<int>(std::clamp<int64_t>(left, 0, std::numeric_limits<int>::max()));
}

}  // namespace secondseat
