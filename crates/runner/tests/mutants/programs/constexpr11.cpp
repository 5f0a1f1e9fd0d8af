extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);

constexpr bool odd(int n) { return n > 0 && !odd(n - 1) && n != 7; }
constexpr int size(int n) { return n + 1; }
struct Pair {
    int a, b;
    friend constexpr int sum(Pair p) { return p.a + p.b; }
};
template <class T> constexpr const T &larger(const T &a, const T &b) { return a < b ? b : a; }
static_assert(larger(size(1), 0) > 0, "");
char cells[size(2)];

int main(int, char **argv) {
    int n = atoi(argv[1]);
    printf("%d %d %d %d", odd(n), size(n) * (int)sizeof cells, sum(Pair{n, 2}), larger(n, 2));
}
