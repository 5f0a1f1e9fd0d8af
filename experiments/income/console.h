// Input and text for the income program. It is not measured, as it stands for the C library's routines.
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

// Three of the paper's tests stop at an error message, so the program ends where its input does.
inline std::string read_line() {
    std::string line;
    if (!std::getline(std::cin, line))
        std::exit(0);
    return line;
}

inline double read_number() { return std::atof(read_line().c_str()); }

inline char read_answer() { return static_cast<char>(std::tolower(static_cast<unsigned char>(read_line()[0]))); }

inline int length(const std::string &text) { return static_cast<int>(text.size()); }

inline bool is_letter_or_space(const std::string &text, int at) {
    return std::isalpha(static_cast<unsigned char>(text.at(at))) || text.at(at) == ' ';
}

inline void print(const char *name, const std::string &text) { std::printf("%s %s\n", name, text.c_str()); }
