extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);

constexpr int clamp(int n, int most) {
    if (n > most) return most;
    return n;
}
constexpr int triangle(int n) {
    int sum = 0;
    for (int i = 0; i != n && i < 9; ++i) sum += i;
    return sum;
}
constexpr auto twice = [](int n) { return n * 2; };
constexpr int table[] = {triangle(3), twice(2)};
int early = clamp(9, 4);

int main(int, char **argv) {
    int n = atoi(argv[1]);
    static auto key = [](int a) { return a + 1; };
    auto label = [](int a) { return a - 1; };
    switch (n) { case label(2): n = key(n); }
    printf("%d %d %d %d", clamp(n, 3) + early, triangle(n), twice(n), table[n & 1]);
}
