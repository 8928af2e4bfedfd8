/* Stands in for a libstdc++.so.6 whose std::filebuf has SHIFT more bytes before its buffer's
 * pointers. It has only what Oriel looks for. */
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#ifndef SHIFT
#define SHIFT 0
#endif

#define FILEBUF "_ZNSt13basic_filebufIcSt11char_traitsIcEE"
#define BASIC_FILE "_ZNSt12__basic_fileIcE"

struct filebuf {
    void (**vtable)(void);
    char *get_area[3 + SHIFT / sizeof(char *)], *put_start, *put_next, *put_end;
    void *locale;
    pthread_mutex_t mutex;
    const char *file;
    char text[8];
};

void overflow(void) __asm__(FILEBUF "8overflowEi");
void construct(struct filebuf *buffer) __asm__(FILEBUF "C1Ev");
void move_construct(void) __asm__(FILEBUF "C1EOS2_");
void *open_file(struct filebuf *buffer,
                const char *name) __asm__(FILEBUF "4openEPKcSt13_Ios_Openmode");
int put(struct filebuf *buffer,
        char character) __asm__("_ZNSt15basic_streambufIcSt11char_traitsIcEE5sputcEc");
bool is_open(const char *const *file) __asm__("_ZNKSt12__basic_fileIcE7is_openEv");
void write_one(void) __asm__(BASIC_FILE "6xsputnEPKcl");
void write_two(void) __asm__(BASIC_FILE "8xsputn_2EPKclS2_l");
void destroy_file(void) __asm__(BASIC_FILE "D1Ev");
void destroy(void) __asm__(FILEBUF "D1Ev");

void overflow(void) {}
void move_construct(void) {}
void write_one(void) {}
void write_two(void) {}
void destroy_file(void) {}
void destroy(void) { destroy_file(); }
bool is_open(const char *const *file) { return *file; }
int put(struct filebuf *buffer, char character) { return *buffer->put_next++ = character; }

void construct(struct filebuf *buffer) {
    static void (*vtable[14])(void) = {[13] = overflow};
    *buffer = (struct filebuf){.vtable = vtable};
}

void *open_file(struct filebuf *buffer, const char *name) {
    buffer->file = name;
    buffer->put_start = buffer->put_next = buffer->text;
    return buffer;
}
