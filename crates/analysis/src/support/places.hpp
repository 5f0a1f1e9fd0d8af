template <> struct __sl_kind<char16_t> { enum { code = 2 }; };
template <> struct __sl_kind<char32_t> { enum { code = 2 }; };
template <class T> struct __sl_owns<T &&> { enum { storage = 0 }; };

// An incomplete type has no size to follow, and an array stands only for its address.
template <class T> auto __sl_size(T *, int) -> decltype(sizeof(T)) { return sizeof(T); }
template <class T, unsigned long N> unsigned long __sl_size(T (*)[N], int) { return 0; }
template <class T> unsigned long __sl_size(T *, long) { return 0; }

template <class T> struct __sl_storage {
    // A temporary, such as an element of vector<bool>, is no variable.
    static void touch(unsigned long *held, unsigned, bool, const volatile T &) { __sl_touch(held, 0, 0, 0, 0); }
};
template <class T> struct __sl_storage<T &> {
    static void touch(unsigned long *held, unsigned use, bool whole, T &place) {
        T *address = __builtin_addressof(place);
        unsigned long size = whole || !__is_class(T) ? ::__sl_size(address, 0) : 0;
        __sl_touch(held, use, (const void *)address, size, __sl_kind<T>::code);
    }
};

// Both return a reference for an lvalue and a value for a temporary. Each is one statement, as C++11 asks.
template <class T> SL_CONSTEXPR T __sl_place(unsigned long *held, unsigned use, bool whole, T &&place) {
    return SL_IN_COMPILER ? (void)0 : __sl_storage<T>::touch(held, use, whole, place), static_cast<T &&>(place);
}
template <class T> SL_CONSTEXPR T __sl_then(unsigned long *held, unsigned definition, T &&result) {
    return (void)__sl_commit(held, definition), static_cast<T &&>(result);
}
