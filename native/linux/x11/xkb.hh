#pragma once

// The header names a field with a C++ keyword.
#define explicit explicit_
#include <xcb/xkb.h>
#undef explicit
