#include "schema/verify/verify.h"

bool verification_add(struct verification *v, struct problem problem, struct error *err)
{
    return !problem.count ||
           ((problem.check = arena_copy(&v->arena, span_of(problem.check))) &&
            (problem.text = arena_copy(&v->arena, span_of(problem.text))) &&
            array_add(&v->problems, problem)) ||
           fail_memory(err);
}

void verification_free(struct verification *v)
{
    free(v->problems.items);
    arena_free(&v->arena);
}
