{
  "targets": [
    {
      "target_name": "secondseat",
      "sources": ["<!@(node native/sources.js sources <(OS))"],
      "include_dirs": ["native", "<!@(node native/sources.js includes <(OS))"],
      "libraries": ["<!@(node native/sources.js libraries <(OS))"],
      "defines": ["NAPI_VERSION=8", "NAPI_CPP_EXCEPTIONS", "NODE_ADDON_API_CPP_EXCEPTIONS_ALL", "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
      "cflags!": ["-fno-exceptions"],
      "cflags_cc!": ["-fno-exceptions", "-fno-rtti"],
      "cflags_cc": ["-std=c++20", "-fvisibility=hidden"]
    }
  ]
}
