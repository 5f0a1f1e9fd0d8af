// No header is included, so that each single build is quick.
extern "C" int printf(const char *, ...);
extern "C" int getchar();

int total;
int bump() { return total += 10; }
const char *pick(long *) { return "pointer"; }
const char *pick(...) { return "other"; }
int &larger(int &a, int &b) { return a > b ? a : b; }
constexpr int square(int n) { return n * n; } // singly

struct Noisy {
    double value;
    Noisy(double value) : value(value) { printf("made "); }
    Noisy(const Noisy &) = delete;
    ~Noisy() { printf("gone %g ", value); }
    explicit operator bool() const { return value; }
    Noisy operator+(int n) const { return {value + n}; }
    int operator-(int) const { return 7; }
    const Noisy &operator<<(int n) const { printf("%d ", n); return *this; }
};

template <class T> T sum(T a, T b) {
    if constexpr (sizeof(T) > 4) return a; // singly
    return a + b;
}

int main() {
    int n = getchar() - '0';
    const int size = 2; // singly
    constexpr int four = square(2); // singly
    const int plain = 3;
    char small{127}, bytes[size] = {1, 127};
    double wide[] = {1, 2};
    auto quotient = n / 2;
    Noisy direct(n + 1), braced{2};
    const auto &kept = direct + 1; // singly
    printf("%s %d\n", pick(0), total + bump());
    larger(n, total) -= plain;
    total = (n += 1, n--, total + n);
    if (Noisy(n) + 1) kept << n << four;
    if (int rest = n % 2) total = rest;
    if (total++; total > 1) total = -total;
    auto scale = [&](int k) { while (k < 1) k++; return k * n; };
    total += [](int k) { return k == 2; }(n - 3);
    switch (n) {
    case size: break;
    default: total |= 4;
    }
    for (double x : wide) printf("%g ", x);
    printf("%d %d %d %d %d %g %s\n", total, small, bytes[n > 0], quotient, scale(0), sum(1.5, 2.0), R"(
# 1 raw)");
    return sum(0, 0);
}
