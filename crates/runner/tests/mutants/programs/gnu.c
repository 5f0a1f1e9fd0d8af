int printf(const char *, ...);
int atoi(const char *);

static int run(const char *pc) {
    __label__ stop;
    static const void *const table[] = {&&inc, &&twice, &&stop};
    int acc = 0;
    goto *table[*pc++ - '0'];
inc:
    acc += 2;
twice:
    acc *= 3;
    goto *(acc > 50 ? &&stop : table[*pc++ - '0']);
stop:
    return acc;
}

static int kind(int n) {
    __typeof__(n + 1) r = 1;
    _Complex double z = n;
    switch (n) { case 3 ... 9: r *= 2; break; case 'a' ... 'z': r--; }
    switch (n) case 1: case 2: r++;
    switch (n) default: if (n > 4) r += 5; else r -= 7;
    return r + (int)__real__ z;
}

int main(int argc, char **argv) {
    int n = atoi(argv[1]);
    return printf("%d %d", run(n > 1 ? "012" : "2"), kind(n)) < 0;
}
