/* hog MIB: writes to every page of MIB MiB, round and round, at no more than 10 MiB a second. */
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    long size = atol(argv[1]) << 20;
    volatile char *memory = malloc(size);
    for (;;) {
        for (long at = 0; at < size; at += 4096) {
            memory[at] |= 1;
            if (at % (1 << 20) == 0) usleep(100000);
        }
    }
}
