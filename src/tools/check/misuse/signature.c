#include "tools/check/misuse/signature.h"

#include "core/team.h"
#include "tools/check/memory/objects.h"
#include "tools/common/runtime.h"

#include <inttypes.h>

struct argument {
    const char *name;
    uint64_t value;
    bool is_place;
};

struct description {
    uint64_t routine;
    size_t count;
    struct argument arguments[ORIEL_SIGNATURE_ARGUMENTS];
};

enum { SEGMENT_BITS = 2 };

static void add_number(struct description *to, const char *name, int64_t value) {
    to->arguments[to->count++] = (struct argument){name, (uint64_t)value, false};
}

/* 0 stands for NULL, or for any other address that is not symmetric. */
static void add_place(struct description *to, const char *name, const void *address) {
    struct oriel_place place;
    bool symmetric = address && oriel_runtime.locate(address, 1, ORIEL_READ, &place);
    uint64_t value = symmetric ? place.offset << SEGMENT_BITS | (place.segment + 1) : 0;
    to->arguments[to->count++] = (struct argument){name, value, true};
}

static void describe_collective(struct description *to, const struct oriel_collective *call) {
    to->routine = call->op;
    if (call->sync) add_place(to, "pSync", call->sync);
    if (call->op == ORIEL_SYNC || call->op == ORIEL_BARRIER) return;
    to->routine |=
        (uint64_t)call->type << 16 | (call->op == ORIEL_REDUCE ? call->reduction << 8 : 0);
    if (call->op == ORIEL_COLLECT) {
        add_place(to, "dest", call->dest);
        return;
    }
    add_number(to, call->op == ORIEL_REDUCE ? "nreduce" : "nelems", (int64_t)call->count);
    if (call->op == ORIEL_BROADCAST) add_number(to, "PE_root", call->root);
    if (call->op == ORIEL_ALLTOALL) {
        add_number(to, "dst", (int64_t)call->dest_stride);
        add_number(to, "sst", (int64_t)call->source_stride);
    }
    if (!call->count) return;
    add_place(to, "dest", call->dest);
    if (call->op != ORIEL_FCOLLECT) add_place(to, "source", call->source);
}

static void describe_heap_call(struct description *to, const struct oriel_heap_call *call) {
    to->routine = call->op;
    add_place(to, "ptr", call->block);
    add_number(to, "size", (int64_t)call->size);
    add_number(to, "alignment", (int64_t)call->alignment);
    add_number(to, "hints", call->hints);
}

static void describe_team_call(struct description *to, const struct oriel_team_call *call) {
    to->routine = call->op;
    if (call->op == ORIEL_SPLIT_2D) add_number(to, "xrange", call->xrange);
    if (call->op != ORIEL_SPLIT_STRIDED) return;
    add_number(to, "start", call->start);
    add_number(to, "stride", call->stride);
    add_number(to, "size", call->size);
}

static void describe(struct description *to, const struct oriel_call *call) {
    to->routine = to->count = 0;
    if (call->kind == ORIEL_CALL_COLLECTIVE) describe_collective(to, (const void *)call);
    if (call->kind == ORIEL_CALL_HEAP) describe_heap_call(to, (const void *)call);
    if (call->kind == ORIEL_CALL_TEAM) describe_team_call(to, (const void *)call);
    if (call->kind == ORIEL_CALL_MESSAGE)
        to->routine = ((const struct oriel_message_call *)call)->op;
    to->routine |= (uint64_t)call->kind << 32;
}

struct oriel_signature oriel_signature_of(const struct oriel_call *call) {
    struct description description;
    describe(&description, call);
    struct oriel_signature signature = {.routine = description.routine};
    for (size_t i = 0; i < description.count; i++)
        signature.arguments[i] = description.arguments[i].value;
    return signature;
}

bool oriel_signature_differs_only_in(const struct oriel_call *call, unsigned arguments,
                                     const char *name) {
    struct description description;
    describe(&description, call);
    for (size_t i = 0; i < description.count; i++)
        if (arguments == 1U << i) return !strcmp(description.arguments[i].name, name);
    return false;
}

void oriel_signature_print(FILE *text, const struct oriel_call *call, unsigned arguments) {
    struct description description;
    describe(&description, call);
    const char *lead = " with";
    for (size_t i = 0; i < description.count; i++) {
        if (!(arguments & 1U << i)) continue;
        const struct argument *argument = &description.arguments[i];
        struct oriel_place place = {argument->value % (1 << SEGMENT_BITS) - 1,
                                    argument->value >> SEGMENT_BITS};
        fprintf(text, "%s %s = ", lead, argument->name);
        if (argument->is_place)
            fputs(argument->value ? oriel_argument_name(place) : "no symmetric object", text);
        else
            fprintf(text, "%" PRId64, (int64_t)argument->value);
        lead = ",";
    }
}
