#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace secondseat {

// A failure with a code. It reaches JavaScript as an Error with a `code` property.
class Failure : public std::runtime_error {
 public:
  Failure(std::string code, const std::string& message) : std::runtime_error(message), code_(std::move(code)) {}
  const std::string& code() const { return code_; }

 private:
  std::string code_;
};

}  // namespace secondseat
