#include "output/formats.h"

#include <inttypes.h>
#include <string.h>

/* The apostrophe keeps a spreadsheet from reading the text as a formula. */
void put_csv_text(const char *field) {
    putchar('"');
    if (*field && strchr("=+-@\t\r", *field)) putchar('\'');
    for (; *field; field++) {
        if (*field == '"') putchar('"');
        putchar(*field);
    }
    putchar('"');
}

static void put_text(const char *field) {
    put_csv_text(field);
    putchar(',');
}

static void put_number(bool present, double number) {
    if (present) printf("%.7g", number);
    putchar(',');
}

/* Empty if it was not asked for. */
static void put_reading(const json_t *readings, const char *name) {
    const json_t *reading = json_object_get(readings, name);
    if (json_is_null(reading)) fputs("unavailable", stdout);
    put_number(json_is_number(reading), json_number_value(reading));
}

void print_csv(const json_t *document) {
    json_t *counters = json_object(), *unused;
    for (size_t i = 0; i < result_count(document); i++)
        json_object_update(counters, result_at(document, i).counters);

    const char *counter;
    fputs("suite,task,size,size_unit,runner,setting,tuning,clock,seconds,noise,items_per_second,"
          "gb_per_second,gflops,copy_share,ratio,joules,watts,",
          stdout);
    json_object_foreach(counters, counter, unused) {
        put_text(counter);
    }
    puts("note,outcome");

    for (size_t i = 0; i < result_count(document); i++) {
        const result row = result_at(document, i);
        const bool timed = row.outcome == VERIFIED;
        put_text(row.suite);
        put_text(row.task);
        printf("%" PRIu64 ",%s,", row.size, row.size_in_bytes ? "bytes" : "items");
        put_text(row.runner);
        put_text(row.setting);
        put_text(row.tuning);
        put_text(row.clock);
        put_number(timed, row.seconds);
        put_number(has_noise(&row), row.noise);
        put_number(timed && row.items > 0, row.items / row.seconds);
        put_number(timed && row.bytes > 0, byte_rate(&row));
        put_number(timed && row.flops > 0, row.flops / row.seconds / 1e9);
        put_number(row.copy_share > 0, row.copy_share);
        put_number(row.ratio > 0, row.ratio);
        put_reading(row.energy, "joules");
        put_reading(row.energy, "watts");
        json_object_foreach(counters, counter, unused) {
            put_reading(row.counters, counter);
        }
        put_text(row.note);
        puts(OUTCOME_NAMES[row.outcome]);
    }
    json_decref(counters);
}
