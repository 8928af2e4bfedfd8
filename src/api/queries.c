#include "api/arguments.h"
#include "api/management.h"
#include "base/hooks.h"

int oriel_my_pe(struct oriel_site site) {
    oriel_require_running(site);
    return oriel_job.pe;
}

int oriel_n_pes(struct oriel_site site) {
    oriel_require_running(site);
    return oriel_job.npes;
}

void oriel_query_thread(struct oriel_site site, int *provided) {
    oriel_require_pointer(site, "provided", provided);
    *provided = oriel_job.thread_level;
}

void oriel_query_initialized(struct oriel_site site, int *initialized) {
    oriel_require_pointer(site, "initialized", initialized);
    *initialized = oriel_job.phase == ORIEL_RUNNING;
}

static bool exists(struct oriel_site site, int pe) { return pe >= 0 && pe < oriel_n_pes(site); }

static bool locate_on(int pe, const void *address, struct oriel_place *place) {
    return oriel_locate(address, 1, ORIEL_READ, place) &&
           (oriel_in_heap(*place) || oriel_runs_same_executable(pe));
}

int oriel_pe_accessible(struct oriel_site site, int pe) {
    return exists(site, pe) && oriel_runs_same_executable(pe);
}

int oriel_addr_accessible(struct oriel_site site, const void *address, int pe) {
    struct oriel_place place;
    return exists(site, pe) && locate_on(pe, address, &place);
}

void *oriel_team_ptr(struct oriel_site site, shmem_team_t handle, const void *address, int pe) {
    const struct oriel_team *team = oriel_team_of(site, "team", handle);
    if (!team) return NULL;
    int world_pe = oriel_require_member(site, "pe", &team->group.members, pe);
    struct oriel_place place;
    if (!locate_on(world_pe, address, &place)) return NULL;
    if (world_pe == oriel_job.pe) return (void *)address;
    /* Ask about the heap: a constant is always read locally, so its own mapping does not show
     * whether the PE shares memory with this one. */
    bool in_reach = oriel_mapped((struct oriel_place){ORIEL_HEAP, 0}, world_pe) &&
                    !oriel_nominally_remote(&oriel_job, world_pe);
    if (in_reach && oriel_hooked)
        oriel_hooks_notify((struct oriel_event){.kind = ORIEL_EVENT_POINTER_TAKEN});
    return in_reach ? oriel_mapped(place, world_pe) : NULL;
}

void oriel_info_get_version(struct oriel_site site, int *major, int *minor) {
    oriel_require_pointer(site, "major", major);
    oriel_require_pointer(site, "minor", minor);
    *major = SHMEM_MAJOR_VERSION;
    *minor = SHMEM_MINOR_VERSION;
}

void oriel_info_get_name(struct oriel_site site, char *name) {
    oriel_require_pointer(site, "name", name);
    memcpy(name, SHMEM_VENDOR_STRING, sizeof SHMEM_VENDOR_STRING);
}
