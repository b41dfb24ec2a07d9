#pragma once

#include <xcb/xtest.h>

#include "linux/x11/connection.hh"

namespace secondseat::x11 {

// The source of a seat's events. Each must reach the server in order with the requests on the seat's connection.
class Feeder {
 public:
  virtual ~Feeder() = default;
  virtual void move(Point screen) = 0;
  virtual void button(uint8_t button, bool down) = 0;
  virtual void key(uint8_t keycode, bool down) = 0;
};

// Drives the XTEST slaves of whichever master pair is the connection's ClientPointer. It needs no privileges.
class XTestFeeder : public Feeder {
 public:
  explicit XTestFeeder(const Connection& x) : x_(x) {}

  void move(Point screen) override { fake(XCB_MOTION_NOTIFY, 0, screen); }
  void button(uint8_t button, bool down) override { fake(down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, button); }
  void key(uint8_t keycode, bool down) override { fake(down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, keycode); }

 private:
  void fake(uint8_t type, uint8_t detail, Point at = {}) {
    xcb_test_fake_input(x_, type, detail, XCB_CURRENT_TIME, x_.root(), at.x, at.y, 0);
  }

  const Connection& x_;
};

}  // namespace secondseat::x11
