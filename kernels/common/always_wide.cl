/* Included first by a program that loses nothing to indices of 64 bits. One build of it then serves
 * every size, whatever the host says. */
#pragma once

#undef WIDE
#define WIDE 1

#include "common/base.cl"
