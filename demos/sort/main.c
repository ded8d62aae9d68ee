/* adl-sort: sorts the lines, numbers or records of files of any size. */
#include "input.h"
#include "options.h"
#include "output.h"
#include "status.h"

#include <demos/output.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_DISORDER = 1, EXIT_TROUBLE = 2 }; /* as sort has them */
enum { SAMPLE_SIZE = 1 << 20, LEAST_FOR_DEVICE = 16 << 20, LONGEST_QUOTE = 200 };

static void drop_start(batch *items, size_t size) {
    memmove(items->bytes, items->bytes + size, items->size - size);
    items->size -= size;
}

typedef struct first_read {
    input *source;
    batch *items;
    size_t size; /* as far as it is known */
    adl_status status;
} first_read;

/* Opening a GPU takes about as long as reading gigabytes, and so does finding room for them in the
 * output. A failure of either shows again later. */
static void read_or_prepare(void *context, size_t index) {
    first_read *job = context;
    adl_device *device = NULL;
    if (index == 0) job->status = read_input(job->source, job->items, 0, job->items->limit);
    if (index == 1) (void)adl_device_default(&device);
    if (index == 2 && !job->items->form->is_unique) prepare_output(job->size);
}

static adl_status read_first_batch(input *source, batch *items) {
    TRY(read_input(source, items, 0, smaller(items->limit, SAMPLE_SIZE)));
    TRY(estimate_limit(items, items->size));
    first_read job = {source, items, smaller(source->known_size, items->limit)};
    adl_run_threads(read_or_prepare, &job, job.size < LEAST_FOR_DEVICE ? 1 : 3);
    return job.status;
}

static adl_status sort_input(input *source, batch *items, run_store *store) {
    start_pass(source->known_size);
    TRY(read_first_batch(source, items));
    while (items->size) {
        const size_t size = fitting_items(items->form, items->bytes, items->size, items->limit);
        size_t sorted = 0;
        TRY(sort_batch(items, size, &sorted));
        if (!sorted) continue;
        if (size == items->size && !source->path_count && !store->run_count) {
            start_pass(sorted);
            return write_output(items->bytes, sorted);
        }
        TRY(begin_run(store));
        TRY(extend_run(store, items->bytes, sorted));
        drop_start(items, size);
        TRY(read_input(source, items, 0, items->limit));
    }
    return store->run_count ? join_runs(store, items) : ADL_SUCCESS;
}

static adl_status sort_files(const options *chosen, input *source, batch *items) {
    TRY(watch_signals());
    TRY(choose_output(chosen->output));
    run_store store = {chosen->folders, chosen->folder_count};
    const adl_status status = sort_input(source, items, &store);
    close_runs(&store);
    return close_output(status);
}

static void report_disorder(const options *chosen, uint64_t number, item culprit) {
    const int quoted = (int)smaller(culprit.size - 1, LONGEST_QUOTE);
    if (chosen->form.record_size)
        adl_fail(ADL_E_ARGUMENT, "%s:%zu: disorder at byte %zu", chosen->inputs[0], (size_t)number,
                 (size_t)(number - 1) * culprit.size);
    else
        adl_fail(ADL_E_ARGUMENT, "%s:%zu: disorder: %.*s", chosen->inputs[0], (size_t)number,
                 quoted, (const char *)culprit.bytes);
    complain(adl_last_error());
}

/* The batch always starts with the last item that was checked. */
static adl_status check_order(const options *chosen, input *source, batch *items,
                              bool *is_in_order) {
    const format *form = items->form;
    start_pass(source->known_size);
    uint64_t number = 0;
    for (size_t at = 0; source->path_count;) {
        TRY(read_input(source, items, at, at + SAMPLE_SIZE));
        item last = {items->bytes, at}, next;
        for (; (next = first_item(form, items->bytes + at, items->size - at)).size;
             at += next.size) {
            *is_in_order = number++ == 0 || compare_items(form, last, next) < !form->is_unique;
            if (!*is_in_order) {
                report_disorder(chosen, number, next);
                return ADL_SUCCESS;
            }
            last = next;
        }
        drop_start(items, at - last.size);
        at = last.size;
    }
    return ADL_SUCCESS;
}

static adl_status carry_out(const options *chosen, bool *is_in_order) {
    if (chosen->action == HELP) print_help();
    if (chosen->action == VERSION) printf("adl-sort %s\n", adl_version());
    if (chosen->action == HELP || chosen->action == VERSION) return flush_standard_output();

    if (chosen->shows_times) TRY(start_timing());
    input source;
    TRY(open_input(&source, &chosen->form, chosen->inputs, chosen->input_count));
    batch items = new_batch(&chosen->form, chosen->budget);
    const adl_status status = chosen->action == CHECK
                                  ? check_order(chosen, &source, &items, is_in_order)
                                  : sort_files(chosen, &source, &items);
    free(items.bytes);
    end_progress();
    return status ? status : print_times();
}

int main(int argc, char **argv) {
    options chosen;
    bool is_in_order = true;
    if (check_standard_streams() || parse_options(argc, argv, &chosen) ||
        carry_out(&chosen, &is_in_order)) {
        complain(adl_last_error());
        return EXIT_TROUBLE;
    }
    return is_in_order ? EXIT_SUCCESS : EXIT_DISORDER;
}
