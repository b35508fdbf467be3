#include <iostream>
#include <vector>
#include "gap.h"

int main() {
    int count;
    std::cin >> count;
    std::vector<int> numbers(count);
    for (int &number : numbers) std::cin >> number;
    std::cout << widest_gap(count, numbers.data()) << '\n';
}
