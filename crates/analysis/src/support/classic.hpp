// What places.hpp does, in C++98, which cannot tell a temporary from a constant.

template <class T> unsigned long __sl_size(T *, int, char (*)[sizeof(T)] = 0) { return sizeof(T); }
template <class T, unsigned long N> unsigned long __sl_size(T (*)[N], int, void * = 0) { return 0; }
template <class T> unsigned long __sl_size(T *, long) { return 0; }

template <class T> T &__sl_place(unsigned long *held, unsigned use, bool whole, T &place) {
    T *address = __builtin_addressof(place);
    unsigned long size = whole || !__is_class(T) ? ::__sl_size(address, 0) : 0;
    __sl_touch(held, use, (const void *)address, size, __sl_kind<T>::code);
    return place;
}
template <class T> const T &__sl_place(unsigned long *held, unsigned use, bool whole, const T &place) {
    const T *address = __builtin_addressof(place);
    unsigned long size = whole || !__is_class(T) ? ::__sl_size(address, 0) : 0;
    __sl_touch(held, use, (const void *)address, size, __sl_kind<T>::code);
    return place;
}
template <class T> T &__sl_then(unsigned long *held, unsigned definition, T &result) {
    __sl_commit(held, definition);
    return result;
}
template <class T> const T &__sl_then(unsigned long *held, unsigned definition, const T &result) {
    __sl_commit(held, definition);
    return result;
}
