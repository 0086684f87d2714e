// Part of mirc in a sanitized build. AddressSanitizer guesses the size of a loaded library's
// thread-local storage, sometimes wrongly for LLVM's, and its leak check then crashes at exit.
const char *__asan_default_options(void) {
    return "intercept_tls_get_addr=0";
}
