// The little of MicroPython's interface for native modules (.mpy format 6.3) that we use.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef void *mp_object;
typedef mp_object (*mp_function)(mp_object, mp_object, mp_object);

// The loader fills these two slots: its table of functions, and the ids of our names.
extern void *const *const volatile mr_function_table;
extern const uint16_t *const volatile mr_name_ids;

mp_object mp_none(void);
mp_object mp_new_int(intptr_t value);
intptr_t mp_get_int(mp_object object);

// Raises ValueError unless the object is an aligned, writable buffer of at least `size` bytes.
void *mp_buffer(mp_object object, size_t size, size_t alignment, size_t *length);

// Returns the globals that were current.
mp_object mp_swap_globals(mp_object globals);
mp_object mp_module_globals(mp_object module_function);
void mp_export(int name, mp_object value);
mp_object mp_new_function(mp_function function);
