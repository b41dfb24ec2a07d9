# The development build: `npm run compile:native`. Releases are built from binding.gyp.
cmake_minimum_required(VERSION 3.16)
project(secondseat CXX)

set(SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
string(TOLOWER "${CMAKE_SYSTEM_NAME}" os)

foreach(question sources includes libraries)
  execute_process(COMMAND node native/sources.js ${question} ${os}
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} OUTPUT_VARIABLE answer RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "native/sources.js could not list the ${question}. Run `npm run setup`.")
  endif()
  separate_arguments(${question} UNIX_COMMAND "${answer}")
endforeach()

add_library(secondseat SHARED ${sources} ${CMAKE_JS_SRC})
set_target_properties(secondseat PROPERTIES PREFIX "" SUFFIX ".node" CXX_VISIBILITY_PRESET hidden)
target_compile_features(secondseat PRIVATE cxx_std_20)
target_compile_definitions(secondseat PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_compile_options(secondseat PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_include_directories(secondseat PRIVATE native)
target_include_directories(secondseat SYSTEM PRIVATE ${CMAKE_JS_INC} ${includes})
target_link_libraries(secondseat PRIVATE ${CMAKE_JS_LIB} ${libraries})

if(SANITIZE)
  target_compile_options(secondseat PRIVATE -fsanitize=${SANITIZE} -fno-omit-frame-pointer -g)
  target_link_options(secondseat PRIVATE -fsanitize=${SANITIZE})
endif()
