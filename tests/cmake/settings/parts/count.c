int COUNT = START;

int NAME(void) {
    return ++COUNT;
}
