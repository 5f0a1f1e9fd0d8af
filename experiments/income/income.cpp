// Adds up sources of income, and asks again for each entry until it is valid.
// Priyanka, Kumar and Chauhan print no source. This follows their Tables 2 and 3, and a
// statement that they put on line n stands here on line n + 10.
#include "console.h"

int main() {
    std::string source = "";
    double amount, total = 0;
    int flag1 = 0, flag2 = 0, i;
    char income_ch = 'y';
    while (income_ch == 'y')
    {
        while (flag1 == 0)
        {
            std::puts("Source?");
            source = read_line();
            for (i = 0; i < length(source); i++)
            {
                if (is_letter_or_space(source, i))
                {
                    flag1 = 1;
                }
                else
                {
                    std::printf("Source can contain only characters, unlike place %d.\n", i + 1);
                    flag1 = 0;
                    break;
                }
            }
            if (length(source) > 20)
            {
                std::puts("Source can contain a max of 20 characters.");
                flag1 = 0;
            }
        }
        while (flag2 == 0)
        {
            std::puts("Amount?");
            amount = read_number();
            if (amount > 0)
            {
                flag2 = 1;
            }
            else
            {
                std::puts("Amount cannot be less than or equal to 0.");
                flag2 = 0;
            }
        }
        std::puts("----------");


        // The entry is valid.
        print("Source", source);
        std::printf("Amount %.0f\n", amount);
        total = total + amount;
        std::puts("Do you want to enter more (y/n)?");
        income_ch = read_answer();
        flag1 = 0;
        flag2 = 0;
    }
    std::printf("Total %.0f\n", total);
    return 0;
}
