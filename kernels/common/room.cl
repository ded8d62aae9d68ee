/* For a struct that only kernels read, in scratch that the host sized as so many bytes. */
#pragma once

/* Fails the build unless the struct fits. */
#define CHECK_ROOM(type, bytes) typedef char type##_fits[sizeof(type) <= (bytes) ? 1 : -1]
