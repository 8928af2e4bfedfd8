/* Boost.Context's stack switch, declared for C since Boost's own header is C++. */
#ifndef ORIEL_TASKS_BOOST_CONTEXT_H
#define ORIEL_TASKS_BOOST_CONTEXT_H

#include <stddef.h>

struct boost_transfer {
    void *context; /* of the side that jumped */
    void *data;
};

/* Newer releases export the same two functions only under C++ names. */
#ifdef ORIEL_BOOST_HAS_C_NAMES
#define BOOST_NAME(name)
#elif defined(__APPLE__)
#define BOOST_NAME(name) __asm__("__ZN5boost7context6detail" name)
#else
#define BOOST_NAME(name) __asm__("_ZN5boost7context6detail" name)
#endif

struct boost_transfer jump_fcontext(void *to, void *data) BOOST_NAME("13jump_fcontextEPvS2_");
void *make_fcontext(void *stack_top, size_t size, void (*entry)(struct boost_transfer))
    BOOST_NAME("13make_fcontextEPvmPFvNS1_10transfer_tEE");

#endif
