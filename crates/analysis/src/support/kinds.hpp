template <class T> struct __sl_kind { enum { code = 0 }; };
template <class T> struct __sl_kind<const T> : __sl_kind<T> {};
template <class T> struct __sl_kind<volatile T> : __sl_kind<T> {};
template <class T> struct __sl_kind<const volatile T> : __sl_kind<T> {};
template <> struct __sl_kind<signed char> { enum { code = 1 }; };
template <> struct __sl_kind<short> { enum { code = 1 }; };
template <> struct __sl_kind<int> { enum { code = 1 }; };
template <> struct __sl_kind<long> { enum { code = 1 }; };
template <> struct __sl_kind<long long> { enum { code = 1 }; };
template <> struct __sl_kind<wchar_t> { enum { code = 1 }; };
template <> struct __sl_kind<bool> { enum { code = 2 }; };
template <> struct __sl_kind<unsigned char> { enum { code = 2 }; };
template <> struct __sl_kind<unsigned short> { enum { code = 2 }; };
template <> struct __sl_kind<unsigned> { enum { code = 2 }; };
template <> struct __sl_kind<unsigned long> { enum { code = 2 }; };
template <> struct __sl_kind<unsigned long long> { enum { code = 2 }; };
template <> struct __sl_kind<float> { enum { code = 3 }; };
template <> struct __sl_kind<double> { enum { code = 3 }; };
template <> struct __sl_kind<long double> { enum { code = 3 }; };
template <> struct __sl_kind<char> { enum { code = 4 }; };

// A reference has no storage of its own, also where a typedef hides that it is one.
template <class T> struct __sl_owns { enum { storage = 1 }; };
template <class T> struct __sl_owns<T &> { enum { storage = 0 }; };
