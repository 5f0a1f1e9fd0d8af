// A constexpr function of C++11 can declare no frame. All use this one, and a temporary keeps the caller's words.
namespace {
unsigned long __sl_f[256];
template <unsigned N> struct __sl_frame {
    static_assert(N <= sizeof __sl_f / sizeof *__sl_f, "too many conditions");
    unsigned long kept[N];
    __sl_frame() {
        for (unsigned i = 0; i < N; i++) kept[i] = __sl_f[i], __sl_f[i] = 0;
    }
    ~__sl_frame() {
        __sl_leave(__sl_f);
        for (unsigned i = 0; i < N; i++) __sl_f[i] = kept[i];
    }
};
}
