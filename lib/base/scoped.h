#pragma once

#include <memory>
#include <utility>

namespace facekit {

template <auto kRelease>
struct Releaser {
  template <class Object>
  void operator()(Object* object) const {
    kRelease(object);
  }
};

/// Owns one reference, or one allocation, that `kRelease` gives back.
template <class Object, auto kRelease>
using Handle = std::unique_ptr<Object, Releaser<kRelease>>;

/// Gives a variable another value for as long as this lives.
template <class Value>
class ScopedValue {
 public:
  ScopedValue(Value& variable, std::type_identity_t<Value> value)
      : variable_(variable), before_(std::exchange(variable, value)) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = before_; }

 private:
  Value& variable_;
  Value before_;
};

}  // namespace facekit
