/* measure PROGRAM [ARGUMENT...]: prints the program's wall time in milliseconds and its peak memory in MB,
 * and exits as it did. What the program writes to standard output is thrown away. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NOT_RUN = 127 };

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int count, char **words)
{
    if (count < 2)
        return NOT_RUN;
    double start = milliseconds();
    pid_t child = fork();
    if (child == 0) {
        if (dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) >= 0)
            execvp(words[1], words + 1);
        perror(words[1]);
        _exit(NOT_RUN);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("measure");
        return NOT_RUN;
    }
    printf("%.1f %.0f\n", milliseconds() - start, (double)usage.ru_maxrss * 1024 / 1e6);
    return WIFEXITED(status) ? WEXITSTATUS(status) : NOT_RUN;
}
