#include "tasks/fibers/boost_context.h"

#include <boost/context/detail/fcontext.hpp>

namespace fcontext = boost::context::detail;

static oriel_jump *arrive(fcontext::transfer_t transfer) {
    oriel_jump *jump = static_cast<oriel_jump *>(transfer.data);
    jump->from = transfer.fctx;
    return jump;
}

static void enter(fcontext::transfer_t transfer) {
    oriel_jump *jump = arrive(transfer);
    jump->enter(jump);
}

void *oriel_boost_make(char *bottom, size_t size) {
    return fcontext::make_fcontext(bottom + size, size, enter);
}

oriel_jump *oriel_boost_jump(void *to, oriel_jump *jump) {
    return arrive(fcontext::jump_fcontext(to, jump));
}
