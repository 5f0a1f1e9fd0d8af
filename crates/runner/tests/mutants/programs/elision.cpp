extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);

struct Tally {
    int n;
    Tally() {}
    Tally(const Tally &other) : n(other.n) { printf("copied "); }
};

Tally make(int n) {
    static int unused = 3;
    Tally tally;
    tally.n = n + 1;
    return tally;
}

int main(int, char **argv) { printf("%d", make(atoi(argv[1])).n); }
