extern "C" int printf(const char *, ...);
extern "C" int atoi(const char *);

typedef int Cell;
struct Box {
    typedef int Value;
    int cells[2];
    int &at(int i) { return cells[i & 1]; }
    int operator[](int i) { return cells[i & 1]; }
    int first() { return cells[0]; }
    int second() { return cells[1]; }
    void clear(int i) { at(i) = 0; }
};

template <class T> T limit() { return 3; }
template <class T> int read(T *box, int n) { return box->operator[](n) + typename T::Value(n); }

int declarators(int n) {
    int grid[2][2] = {{1, 2}, {3, n}};
    int (*row)[2] = grid;
    Cell (&last)[2] = grid[1];
    int (Box::*get)() = n > 1 ? &Box::first : &Box::second;
    Box box = {{n, 4}}, *pointer = &box;
    delete[] new const char *[n + 1];
    bool big = !(n < limit<Cell>());
    big && read(pointer, n);
    box.clear(n);
    return (*row)[1] + last[1] + (pointer->*get)() + read(pointer, n);
}

int checked(int n) try {
    return n > 2 ? throw n + 1 : n == 1 ? n + 7 : throw 9;
} catch (int thrown) {
    return thrown * 2;
}

int main(int, char **argv) {
    int n = atoi(argv[1]);
    printf("%d %d", declarators(n), checked(n));
}
