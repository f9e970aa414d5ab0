#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace navgraph::baker {

template <class Signature>
class FunctionRef;

/// A non-owning reference to a const-callable object, like C++26's std::function_ref. Use it only for parameters.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <class Function>
        requires(!std::same_as<Function, FunctionRef> && std::is_invocable_r_v<Result, const Function&, Arguments...>)
    FunctionRef(const Function& function)
        : function_(&function), invoke_([](const void* erased, Arguments... arguments) {
              return static_cast<Result>(
                  (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...));
          }) {}

    Result operator()(Arguments... arguments) const {
        return invoke_(function_, std::forward<Arguments>(arguments)...);
    }

private:
    const void* function_;
    Result (*invoke_)(const void*, Arguments...);
};

}  // namespace navgraph::baker
