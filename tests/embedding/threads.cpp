// A C++ host whose threads each use instances of two libraries, at once.
#include "first.h"
#include "second.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

static bool works(first_instance *first, const std::string &name) {
    second_instance *second = nullptr;
    bool is_right = second_create(&second) == MIR14_OK;
    for (int64_t round = 1; is_right && round <= 20000; round++) {
        int64_t count = 0;
        mir14_string text;
        is_right = first_count(first, &count) == MIR14_OK && count == round &&
                   second_count(second, &count) == MIR14_OK && count == 100 + round &&
                   first_shout(first, name.c_str(), &text) == MIR14_OK && text.chars == name + "!";
    }
    second_destroy(second);
    // The instance was made on another thread, so this shows that the limit is this one's.
    return is_right && first_depth(first, 1000, nullptr) == MIR14_OK &&
           first_depth(first, -1, nullptr) == MIR14_STACK_EXHAUSTED;
}

int main() {
    std::atomic<int> successes{0};
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; i++) {
        first_instance *first = nullptr;
        first_create(&first);
        threads.emplace_back([first, i, &successes] {
            successes += works(first, "the thread " + std::to_string(i));
            first_destroy(first);
        });
    }
    for (std::thread &thread : threads)
        thread.join();
    return successes == 4 ? 0 : 1;
}
