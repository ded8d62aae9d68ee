// A user's C++ program: a desc that is merely declared holds its size and the defaults.
#include <adl/adl.h>

#include <iostream>
#include <vector>

int main() {
    std::vector<int32_t> numbers{3, -1, 2};
    const adl_sort_desc rising;
    adl_sort_desc falling;
    falling.flags = ADL_DESCENDING;
    if (adl_sort_array(nullptr, numbers.data(), numbers.size(), ADL_I32, &rising) ||
        adl_sort_array(nullptr, numbers.data(), 2, ADL_I32, &falling)) {
        std::cerr << adl_last_error() << '\n';
        return 1;
    }
    if (adl_span_present(ADL_ABSENT)) return 1;
    std::cout << numbers[0] << ' ' << numbers[1] << ' ' << numbers[2] << '\n';
}
