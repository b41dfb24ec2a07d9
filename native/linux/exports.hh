#pragma once

#include <napi.h>

namespace secondseat {

// Each is typed in src/platform/linux/native.ts.
Napi::Value openDbus(const Napi::CallbackInfo& info);
Napi::Value openSeat(const Napi::CallbackInfo& info);
Napi::Value openCamera(const Napi::CallbackInfo& info);

}  // namespace secondseat
