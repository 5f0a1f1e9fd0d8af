#include <coroutine>
extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);

struct Task {
    struct promise_type {
        int value;
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int n) { return value = n, std::suspend_always{}; }
        void return_value(int n) { value = n; }
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};
struct Ready : std::suspend_never {
    int n;
    int await_resume() { return n; }
};

Task count(int n) {
    co_yield n * 2;
    int m = co_await Ready{{}, n};
    if (co_await Ready{{}, m}) co_return m;
    co_return -n;
}

int main(int, char **argv) {
    for (Task task = count(atoi(argv[1])); !task.handle.done(); printf("%d ", task.handle.promise().value))
        task.handle.resume();
}
