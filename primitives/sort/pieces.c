/* Every element crosses the bus twice each way: once to be sorted in its piece, and once to be
 * sorted with the other slices of its home. shelf.h has the host's side of that. While the device
 * sorts one piece and sends it back, a sibling receives the next. */
#include "sort/pieces.h"

#include "sort/counting.h"
#include "sort/shelf.h"

#include <stdio.h>

/* Even where fewer pieces would fit, this many keep the spare one small, and let most uploads
 * overlap a download. */
enum { FEWEST_PIECES = 16, LEAST_PIECE_BYTES = 64 << 10 };

typedef struct conveyor {
    adl_call *call;
    adl_sort_request request; /* of a piece, whose length is its limit */
    adl_sort_plan plan;
    size_t length; /* of a whole piece */
    adl_shelf shelf;

    /* Without a sibling, the inbox is the piece's own span, and transfers take turns. */
    adl_device *sibling;
    adl_span inbox, inbox_view;

    /* One step: either count may be 0. */
    const adl_part *parts;
    size_t part_count, incoming, outgoing;
    void *destination;
    adl_status upload_status;
    char upload_error[256];
} conveyor;

/* The elements that are sorted together: a segment's, or else all. */
static size_t segment_length(const adl_sort_job *job) {
    return job->segment_length && job->segment_length < job->keys.count ? job->segment_length
                                                                        : job->keys.count;
}

static size_t least_length(const adl_sort_job *job) {
    return adl_max(adl_ceil_div(LEAST_PIECE_BYTES, job->key.stride),
                   adl_ceil_div(segment_length(job), ADL_MOST_PIECES));
}

bool adl_suits_pieces(const adl_sort_job *job) {
    return job->keys.count > least_length(job);
}

/* A piece holds whole segments, or a part of one. */
static void plan_piece(conveyor *c, const adl_sort_job *whole, size_t length) {
    const size_t segment = segment_length(whole);
    adl_sort_job *job = &c->request.job;
    *job = (adl_sort_job){.key = whole->key, .segment_length = segment < length ? segment : 0};
    if (segment < length) length -= length % segment;
    c->length = length;
    /* Preparing for shorter pieces too would take more scratch, and so choose another length. */
    const adl_flags flags = c->call->flags;
    c->call->flags &= ~(adl_flags)ADL_PREPARE;
    adl_call_plan_again(c->call);
    while (adl_call_planning(c->call)) {
        adl_call_scratch(c->call, &job->keys, whole->keys.type, length);
        adl_call_scratch(c->call, &job->limit, ADL_U64, 1);
        job->keys_out = job->keys;
        adl_plan_sort(c->call, &c->request, &c->plan);
    }
    c->call->flags = flags;
}

/* Takes the longest pieces for which the cap has room beside an inbox, and the device has room. */
static bool reserve_pieces(conveyor *c, const adl_sort_job *whole) {
    adl_call *call = c->call;
    const size_t size = whole->key.stride, least = least_length(whole);
    const size_t allowed = call->scratch_bytes ? SIZE_MAX : adl_scratch_allowed(call->device);
    size_t length = adl_min(adl_ceil_div(whole->keys.count, FEWEST_PIECES),
                            adl_min(allowed / 3, call->info->max_buffer_size) / size);
    for (;; length -= adl_ceil_div(length, 8)) {
        const bool is_last = length <= least;
        plan_piece(c, whole, adl_max(length, least));
        const size_t scratch = adl_scratch_size(call->pieces, call->piece_count);
        if (adl_call_ok(call) && !is_last && scratch > allowed - length * size) continue;
        const bool reserved = adl_call_reserve(call);
        if (is_last || call->status != ADL_E_MEMORY) return reserved;
    }
}

/* The inbox is no piece of scratch, since two queues may not work in one buffer. It counts against
 * the cap all the same. Where the caller gave the queue or the scratch, adl adds none. */
static void open_inbox(conveyor *c) {
    adl_device *device = c->call->device;
    const adl_span keys = c->inbox = c->request.job.keys;
    const size_t held = adl_scratch_held(device), bytes = keys.count * c->request.job.key.stride;
    if (c->call->info->wraps_queue || !held || held + bytes > adl_scratch_allowed(device)) return;
    adl_buffer *inbox = NULL, *view = NULL;
    adl_status status = adl_device_sibling(device, &c->sibling);
    if (!status) status = adl_buffer_create(c->sibling, keys.type, keys.count, &inbox);
    if (!status) status = adl_buffer_share(inbox, device, &view);
    if (!status) {
        c->inbox = adl_all(inbox);
        c->inbox_view = adl_all(view);
        return;
    }
    if (status != ADL_E_MEMORY) adl_call_keep(c->call, status);
    adl_buffer_release(inbox);
    adl_device_close(c->sibling);
    c->sibling = NULL;
}

static void close_inbox(conveyor *c) {
    if (!c->sibling) return;
    adl_device_close(c->sibling);
    adl_buffer_release(c->inbox.buffer);
    adl_buffer_release(c->inbox_view.buffer);
}

static void empty_inbox(conveyor *c) {
    adl_device *device = c->call->device;
    adl_status status = adl_device_follow(device, c->sibling);
    if (!status) {
        status = adl_copy(adl_slice(c->inbox_view, 0, c->outgoing),
                          adl_slice(c->request.job.keys, 0, c->outgoing));
    }
    adl_call_keep(c->call, status ? status : adl_device_follow(c->sibling, device));
}

static void sort_and_download(conveyor *c) {
    const adl_sort_job *job = &c->request.job;
    adl_call_keep(c->call, adl_write(job->limit, &(uint64_t){c->outgoing}));
    adl_launch_sort(c->call, &c->request, &c->plan);
    if (!adl_call_ok(c->call)) return;
    adl_call_keep(c->call, adl_read(adl_slice(job->keys, 0, c->outgoing), c->destination));
}

/* It may run on another thread, so it leaves the call alone. */
static void upload(conveyor *c) {
    c->upload_status =
        adl_write_parts(adl_slice(c->inbox, 0, c->incoming), c->parts, c->part_count);
    if (!c->upload_status) return;
    (void)snprintf(c->upload_error, sizeof c->upload_error, "%s", adl_last_error());
}

static void run_side(void *context, size_t side) {
    conveyor *c = context;
    if (side == 0 && c->outgoing) sort_and_download(c);
    if (side == 1 && c->incoming) upload(c);
}

/* Sorts what the last step received into `destination`, and receives `incoming` elements. */
static bool step(conveyor *c, void *destination, size_t incoming) {
    c->outgoing = c->incoming;
    c->incoming = incoming;
    c->destination = destination;
    if (c->sibling) {
        if (c->outgoing) empty_inbox(c);
        if (adl_call_ok(c->call)) adl_run_threads(run_side, c, 2);
    } else {
        for (size_t side = 0; side < 2 && adl_call_ok(c->call); side++) run_side(c, side);
    }
    if (c->upload_status) adl_call_fail(c->call, c->upload_status, "%s", c->upload_error);
    return adl_call_ok(c->call);
}

static bool receive_piece(conveyor *c, size_t piece, void *destination) {
    const size_t count = adl_shelf_piece_length(&c->shelf, piece);
    c->shelf.parts[0] =
        (adl_part){adl_shelf_slot(&c->shelf, piece + 1), count * c->shelf.key.stride};
    c->part_count = 1;
    return step(c, destination, count);
}

static bool receive_slices(conveyor *c, size_t piece, void *destination) {
    c->part_count = adl_shelf_list_slices(&c->shelf, piece);
    return step(c, destination, adl_shelf_piece_length(&c->shelf, piece));
}

static void sort_pieces(conveyor *c) {
    adl_shelf *shelf = &c->shelf;
    const size_t pieces = adl_shelf_piece_count(shelf);
    if (!receive_piece(c, 0, NULL)) return;
    for (size_t piece = 0; piece < pieces; piece++) {
        void *slot = adl_shelf_slot(shelf, piece);
        if (!(piece + 1 < pieces ? receive_piece(c, piece + 1, slot) : step(c, slot, 0))) return;
        shelf->lowered += c->outgoing;
    }
}

static void sort_homes(conveyor *c) {
    adl_shelf *shelf = &c->shelf;
    const size_t pieces = adl_shelf_piece_count(shelf);
    adl_shelf_cut(shelf);
    if (!receive_slices(c, pieces - 1, NULL)) return;
    for (size_t piece = pieces; piece--;) {
        void *home = adl_shelf_slot(shelf, piece + 1);
        if (!(piece ? receive_slices(c, piece - 1, home) : step(c, home, 0))) return;
        adl_shelf_free_slot(shelf, piece);
    }
}

/* Segments that a piece holds whole go through in one turn, and longer ones in a turn each. */
static void sort_segments(conveyor *c, uint8_t *array, const adl_sort_job *whole) {
    const size_t count = whole->keys.count, segment = segment_length(whole);
    const bool are_long = segment > c->shelf.piece_length;
    const size_t each = are_long ? segment : count;
    for (size_t first = 0; first < count && adl_call_ok(c->call); first += each) {
        c->shelf.array = array + first * whole->key.stride;
        c->shelf.count = adl_min(each, count - first);
        sort_pieces(c);
        if (are_long && adl_call_ok(c->call)) sort_homes(c);
        adl_shelf_raise(&c->shelf);
    }
}

void adl_sort_in_pieces(adl_call *call, void *array, const adl_sort_job *job) {
    conveyor c = {call};
    if (!reserve_pieces(&c, job)) return;
    if (segment_length(job) == job->keys.count &&
        adl_sort_by_counting(array, job->keys.count, job->key, c.length * job->key.stride))
        return;
    c.request.job.keys_out = c.request.job.keys;
    const size_t pieces = adl_ceil_div(segment_length(job), c.length);
    if (adl_shelf_create(&c.shelf, job->key, c.length, pieces)) {
        c.parts = c.shelf.parts;
        open_inbox(&c);
        sort_segments(&c, array, job);
        close_inbox(&c);
    } else {
        adl_call_fail(call, ADL_E_MEMORY, "out of host memory for a spare piece of %zu bytes",
                      c.length * job->key.stride);
    }
    adl_shelf_destroy(&c.shelf);
}
