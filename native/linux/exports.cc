#include "linux/exports.hh"

#include "core/addon.hh"

namespace secondseat {

void exportPlatform(Napi::Env env, Napi::Object exports) {
  exports["openDbus"] = Napi::Function::New(env, openDbus);
  exports["openSeat"] = Napi::Function::New(env, openSeat);
  exports["openCamera"] = Napi::Function::New(env, openCamera);
}

}  // namespace secondseat
