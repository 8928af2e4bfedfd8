#include "mpi-backend/workarounds/osc.h"

#include "platform/memory_limits.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct osc_choice {
    char text[256]; /* empty if nothing is chosen */
    bool tunes_ucx; /* the file has a setting for UCX */
};

static struct osc_choice osc_in_file(const char *directory, const char *name) {
    struct osc_choice choice = {"", false};
    char path[PATH_MAX], line[512];
    snprintf(path, sizeof path, "%s/%s", directory ? directory : "", name);
    FILE *file = fopen(path, "r");
    if (!file) return choice;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "#")] = '\0';
        (void)sscanf(line, " osc = %255s", choice.text);
        if (strstr(line, "ucx")) choice.tunes_ucx = true;
    }
    fclose(file);
    return choice;
}

static struct osc_choice users_osc(void) {
    struct osc_choice choice = osc_in_file(getenv("HOME"), ".openmpi/mca-params.conf");
    const char *variable = getenv("OMPI_MCA_osc");
    if (variable) snprintf(choice.text, sizeof choice.text, "%s", variable);
    return choice;
}

static bool osc_allows(const struct osc_choice *choice, const char *component) {
    bool listed = strstr(choice->text, component);
    return !choice->text[0] || (choice->text[0] == '^' ? !listed : listed);
}

static struct osc_choice sites_osc(void) {
    return osc_in_file(ORIEL_OMPI_SYSCONFDIR, "openmpi-mca-params.conf");
}

static bool user_has_chosen(void) { return getenv("OMPI_MCA_osc") || users_osc().text[0]; }

bool oriel_osc_is_default(bool one_host) {
    struct osc_choice site = sites_osc();
    bool debians = strcmp(site.text, "^ucx,pt2pt") == 0;
    return !user_has_chosen() && (debians || (!site.text[0] && one_host));
}

/* The build knows what this Open MPI was installed with, but a setting can name other folders. */
static bool has_ucx_component(void) {
    const char *folders = getenv("OMPI_MCA_mca_base_component_path");
    if (!folders) return ORIEL_OMPI_HAS_UCX;
    for (size_t length; *folders; folders += length + (folders[length] == ':')) {
        char path[PATH_MAX];
        length = strcspn(folders, ":");
        snprintf(path, sizeof path, "%.*s/mca_osc_ucx.so", (int)length, folders);
        if (access(path, R_OK) == 0) return true;
    }
    return false;
}

void oriel_osc_choose(void) {
    setenv("OMPI_MCA_osc", has_ucx_component() ? "sm,ucx" : "sm,pt2pt", 0);
}

bool oriel_osc_ucx_is_unusable(void) {
    struct osc_choice site = sites_osc();
    if (user_has_chosen() || users_osc().tunes_ucx || site.text[0] || site.tunes_ucx) return false;
    if (getenv("OMPI_MCA_pml") || getenv("OMPI_MCA_opal_common_ucx_tls") ||
        getenv("OMPI_MCA_pml_ucx_tls") || getenv("OMPI_MCA_osc_ucx_tls"))
        return false;
    return !oriel_platform_has_rdma_adapter();
}

void oriel_osc_leave_out_ucx(void) { setenv("OMPI_MCA_osc", "^ucx", 0); }

bool oriel_osc_is_pt2pt(void) {
    struct osc_choice osc = user_has_chosen() ? users_osc() : sites_osc();
    return osc_allows(&osc, "pt2pt") && !(osc_allows(&osc, "ucx") && has_ucx_component());
}
