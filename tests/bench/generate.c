/* Profiles of a made-up program, for the benchmarks. The same arguments give the same bytes.
 *   generate folded|perf|callgrind|trace SCALE         one large profile, on standard output
 *   generate nights BENCHMARKS NIGHTS                  B-N.folded and manifest.csv, in this directory */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SEED = 20261101, CALLEES = 12, FUNCTIONS_PER_FILE = 20 };
enum { TRUNK = 32, BRANCH = 16, TWIG = 12, MOST_FRAMES = 2 + TRUNK + BRANCH + TWIG };

/* At scale 1. Functions, stacks and samples all grow with the scale. */
enum { FUNCTIONS = 1000, STACKS = 7500, PERF_SAMPLES = 20000, CALLGRIND_LINES = 700, TRACE_EVENTS = 80000 };

enum { NIGHT_FUNCTIONS = 20000, NIGHT_STACKS = 300, STEADY_STACKS = 100, STACK_LIFETIME = 20 };

/* Every choice is a hash of what it is about, so no state is kept. */
static uint64_t hash(uint64_t a, uint64_t b)
{
    uint64_t x = (a + SEED) * 0x9E3779B97F4A7C15U + b;
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 31) * 0xD6E8FEB86659FD93U;
    return x ^ x >> 32;
}

static unsigned pick(uint64_t a, uint64_t b, unsigned count)
{
    return (unsigned)(hash(a, b) % count);
}

/* The same, with the low numbers far more likely. */
static unsigned pick_skewed(uint64_t a, uint64_t b, unsigned count)
{
    return pick(a, b, 1 + pick(~a, b, 1 + pick(a, ~b, count)));
}

static unsigned callee_of(unsigned function, unsigned which, unsigned functions)
{
    return 1 + pick_skewed(function, which, functions - 1);
}

struct stack {
    unsigned frames[MOST_FRAMES], depth; /* root first; function 0 is main */
};

/* Walks from 1 to `most` calls further through the call graph. */
static void extend(struct stack *stack, uint64_t key, unsigned most, unsigned functions)
{
    for (unsigned steps = 1 + pick(key, 0, most); steps > 0; steps--) {
        unsigned caller = stack->frames[stack->depth - 1];
        bool recurses = pick(key, 200 + steps, 40) == 0;
        stack->frames[stack->depth++] =
            recurses ? caller : callee_of(caller, pick_skewed(key, steps, CALLEES), functions);
    }
}

/* As in a real program, neighbouring stacks share a trunk and a branch. `variant` changes only the twig. */
static struct stack stack_of(unsigned id, unsigned variant, unsigned entry, unsigned functions)
{
    struct stack stack = {{0, entry}, 2};
    extend(&stack, hash(entry, id / 128), TRUNK, functions);
    extend(&stack, hash(~entry, id / 8), BRANCH, functions);
    extend(&stack, hash(hash(entry, id), variant), TWIG, functions);
    return stack;
}

static void write_name(unsigned function, FILE *out)
{
    static const char *const verbs[] = {"parse", "resolve", "emit", "lookup", "visit", "flush", "merge"};
    if (function)
        fprintf(out, "app::unit%u::%s_%u", function / FUNCTIONS_PER_FILE, verbs[function % 7], function);
    else
        fputs("main", out);
}

static void write_folded_line(const struct stack *stack, unsigned count, FILE *out)
{
    for (unsigned i = 0; i < stack->depth; i++) {
        fputs(i ? ";" : "", out);
        write_name(stack->frames[i], out);
    }
    fprintf(out, " %u\n", count);
}

static void write_folded(unsigned scale)
{
    for (unsigned id = 0; id < STACKS * scale; id++) {
        struct stack stack = stack_of(id, 0, 1 + id / 128 % 4, FUNCTIONS * scale);
        write_folded_line(&stack, 1 + pick_skewed(id, 100, 200), stdout);
    }
}

/* A sample every millisecond. */
static void write_perf(unsigned scale)
{
    for (unsigned sample = 0; sample < PERF_SAMPLES * scale; sample++) {
        unsigned id = pick_skewed(sample, 101, STACKS * scale), thread = pick(sample, 102, 4);
        struct stack stack = stack_of(id, 0, 1 + id / 128 % 4, FUNCTIONS * scale);
        printf("worker-%u %u %u.%06u:    1000000 cpu-clock:\n", thread, 4100 + thread, 5000 + sample / 1000,
               sample % 1000 * 1000);
        for (unsigned i = stack.depth; i-- > 0;) {
            unsigned function = stack.frames[i];
            unsigned offset = i + 1 < stack.depth ? stack.frames[i + 1] % 256 : pick(sample, 103, 256);
            printf("\t    %12x ", 0x400000 + function * 256 + offset);
            write_name(function, stdout);
            printf("+0x%x (/usr/lib/libapp%u.so)\n", offset, function % 5);
        }
        putchar('\n');
    }
}

static void write_slice(unsigned function, unsigned thread, uint64_t start, uint64_t end)
{
    printf(",\n{\"ph\":\"X\",\"cat\":\"app\",\"pid\":4100,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f,\"name\":\"",
           4100 + thread, (double)start / 1e3, (double)(end - start) / 1e3);
    write_name(function, stdout);
    printf("\",\"args\":{\"size\":%u}}", pick(start, 106, 4096));
}

/* Each thread goes from stack to stack, and writes a slice when it ends, so children come before parents. */
static void write_trace(unsigned scale)
{
    enum { THREADS = 4 };
    printf("{\"traceEvents\":[{\"ph\":\"M\",\"pid\":4100,\"name\":\"process_name\",\"args\":{\"name\":"
           "\"app\"}}");
    for (unsigned thread = 0; thread < THREADS; thread++) {
        struct stack open = {0};
        uint64_t starts[MOST_FRAMES], now = 5000000000000;
        for (unsigned step = 0, left = TRACE_EVENTS / THREADS * scale; left || open.depth; step++) {
            unsigned id = step % (STACKS * scale / 16), shared = 0;
            struct stack next =
                left ? stack_of(id, 0, 1 + id / 128 % 4, FUNCTIONS * scale) : (struct stack){0};
            while (shared < open.depth && shared < next.depth && open.frames[shared] == next.frames[shared])
                shared++;
            for (; open.depth > shared; open.depth--, left -= left > 0) {
                now += 1 + pick_skewed(now, 107, 90000);
                write_slice(open.frames[open.depth - 1], thread, starts[open.depth - 1], now);
            }
            for (open = next; shared < next.depth; shared++)
                starts[shared] = now += 1 + pick(now, 108, 900);
        }
    }
    puts("]}");
}

static unsigned line_cost(unsigned function, unsigned line)
{
    return 1 + pick_skewed(function, line, 5000);
}

/* Function F calls 4F+1 to 4F+4, once each, so totals can be added up from the last function to the first. */
static bool write_callgrind(unsigned scale)
{
    unsigned functions = FUNCTIONS * scale;
    unsigned long long *totals = calloc(functions, sizeof *totals);
    if (!totals)
        return false;
    puts("# callgrind format\nversion: 1\ncreator: generate\npositions: line\nevents: Ir Dr\n");
    for (unsigned function = functions; function-- > 0;) {
        printf("fl=src/unit%u.cc\nfn=(%u) ", function / FUNCTIONS_PER_FILE, function + 1);
        write_name(function, stdout);
        printf("\n%u 0 0\n", 1 + function % FUNCTIONS_PER_FILE * 50);
        for (unsigned line = 0; line < CALLGRIND_LINES; line++) {
            unsigned cost = line_cost(function, line);
            printf("%s %u %u\n", line % 12 ? "*" : "+1", 3 * cost, cost);
            totals[function] += cost;
        }
        for (unsigned callee = 4 * function + 1; callee <= 4 * function + 4 && callee < functions; callee++) {
            printf("cfi=src/unit%u.cc\ncfn=(%u)\ncalls=1 %u\n+1 %llu %llu\n", callee / FUNCTIONS_PER_FILE,
                   callee + 1, 1 + callee % FUNCTIONS_PER_FILE * 50, 3 * totals[callee], totals[callee]);
            totals[function] += totals[callee];
        }
    }
    printf("\ntotals: %llu %llu\n", 3 * totals[0], totals[0]);
    free(totals);
    return true;
}

/* The heavy stacks stay, and each light one gives way to another after its lifetime. Counts vary by 5% either
 * way. The heaviest stack doubles on one night, which differs from benchmark to benchmark. */
static void write_night(unsigned benchmark, unsigned night, FILE *out)
{
    for (unsigned slot = 0; slot < NIGHT_STACKS; slot++) {
        unsigned generation = slot < STEADY_STACKS ? 0 : (night + slot) / STACK_LIFETIME;
        struct stack stack = stack_of(slot, generation, benchmark, NIGHT_FUNCTIONS);
        unsigned count = 10000 / (slot + 4) * (slot == 0 && night >= 10 + pick(benchmark, 104, 90) ? 2 : 1);
        write_folded_line(&stack, count * (950 + pick(hash(benchmark, slot), night, 101)) / 1000, out);
    }
}

static bool write_nights(unsigned benchmarks, unsigned nights)
{
    FILE *manifest = fopen("manifest.csv", "w");
    if (!manifest)
        return false;
    bool ok = fputs("path,benchmark,name,time,commit\n", manifest) >= 0;
    for (unsigned i = 0; ok && i < benchmarks * nights; i++) {
        unsigned benchmark = 1 + i % benchmarks, night = 1 + i / benchmarks;
        char path[64], date[32];
        snprintf(path, sizeof path, "%u-%u.folded", benchmark, night);
        time_t seconds = 1767225600 + (time_t)(night - 1) * 86400; /* from 1 January 2026 */
        strftime(date, sizeof date, "%Y-%m-%d", gmtime_r(&seconds, &(struct tm){0}));
        fprintf(manifest, "%s,bench-%u,night-%u,%s,%08x\n", path, benchmark, night, date,
                (unsigned)hash(night, 105));
        FILE *out = fopen(path, "w");
        if (out)
            write_night(benchmark, night, out);
        ok = out && fclose(out) == 0;
    }
    return fclose(manifest) == 0 && ok;
}

/* 0 unless it is from 1 to 10,000. */
static unsigned number_of(const char *word)
{
    char *end;
    unsigned long number = strtoul(word, &end, 10);
    return *end || number > 10000 ? 0 : (unsigned)number;
}

int main(int count, char **words)
{
    unsigned size = count > 2 ? number_of(words[2]) : 0;
    const char *kind = size ? words[1] : "";
    bool ok = true;
    if (strcmp(kind, "folded") == 0) {
        write_folded(size);
    } else if (strcmp(kind, "perf") == 0) {
        write_perf(size);
    } else if (strcmp(kind, "trace") == 0) {
        write_trace(size);
    } else if (strcmp(kind, "callgrind") == 0) {
        ok = write_callgrind(size);
    } else if (strcmp(kind, "nights") == 0 && count == 4 && number_of(words[3])) {
        ok = write_nights(size, number_of(words[3]));
    } else {
        fputs("usage: generate folded|perf|callgrind|trace SCALE, or generate nights BENCHMARKS NIGHTS\n",
              stderr);
        return 2;
    }
    if (ok && fflush(stdout) == 0)
        return 0;
    perror("generate");
    return 1;
}
