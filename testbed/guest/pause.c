/* Holds a pod's namespaces, and reaps its orphans. */
#include <signal.h>
#include <unistd.h>

static void quit(int number) { _exit(0); }

int main(void) {
    signal(SIGTERM, quit);
    signal(SIGINT, quit);
    signal(SIGCHLD, SIG_IGN);
    for (;;) pause();
}
