/* Fails each call of CUDA's in turn, in a program that uses all of the back end. The step that
 * meets the fault gives a clear error and succeeds when it is tried again, and nothing leaks. */
#include "stand_in_fixture.h"

#include <string.h>

enum { SIZE = ADL_MAX_QUEUED_WRITE + 16, CUDA_ERROR_UNKNOWN = 999 };

static uint8_t bytes[SIZE];

static bool failed_clearly(adl_status status) {
    if (status == ADL_SUCCESS) return false;
    assert_non_null(stand_in.failed);
    const bool of_memory = stand_in.fault == ADL_CUDA_ERROR_OUT_OF_MEMORY;
    assert_fails(status, of_memory ? ADL_E_MEMORY : ADL_E_DRIVER, "CUDA_ERROR_");
    assert_memory_equal(adl_last_error(), "adl_", 4);
    assert_true(!stand_in.current && !stand_in.relaxed);
    return true;
}

#define STEP(call)                                                                                 \
    if (failed_clearly(call)) assert_ok(call)

static void transfer(adl_span from, adl_span to) {
    static uint8_t read[SIZE];
    void *mapped = NULL;
    STEP(adl_write(from, bytes));
    STEP(adl_write(adl_slice(from, 0, 1), "x"));
    STEP(adl_copy(from, to));
    STEP(adl_map(to, ADL_MAP_READ | ADL_MAP_WRITE, &mapped));
    assert_int_equal(*(char *)mapped, 'x');
    *(uint8_t *)mapped = bytes[0];
    STEP(adl_unmap(to, mapped));
    STEP(adl_read(to, memset(read, 0, SIZE)));
    assert_memory_equal(read, bytes, SIZE);
}

static void use_memory(adl_device *device, adl_span wrapped) {
    _Alignas(16) static uint8_t host[SIZE];
    const adl_buffer_desc kinds[] = {*ADL_BUFFER(.data = bytes), *ADL_BUFFER(.flags = ADL_PINNED),
                                     *ADL_BUFFER(.host_memory = host)};
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        adl_buffer *buffer = NULL;
        STEP(adl_buffer_create_with(device, ADL_U8, SIZE, &kinds[i], &buffer));
        transfer(wrapped, adl_all(buffer));
        adl_buffer_release(buffer);
    }
}

static void time_a_kernel(adl_device *device, adl_span out) {
    adl_kernel *spread = NULL;
    adl_stopwatch *watch = NULL;
    STEP(get_feature(device, "spread", &spread));
    STEP(adl_stopwatch_create(ADL_STOPWATCH(.device = device, .flags = ADL_LIST_KERNELS), &watch));
    STEP(adl_stopwatch_start(watch));
    STEP(adl_launch_2d(spread, 32, 2, 0, 0, ADL_ARGS(adl_arg_buffer(out.buffer))));
    STEP(adl_stopwatch_stop(watch));
    const adl_interval *kernel = NULL;
    STEP(adl_stopwatch_kernel_at(watch, 0, &kernel));
    assert_true(kernel->seconds == 0.001);
    adl_stopwatch_release(watch);
}

static void use_a_sibling(adl_device *device, adl_span wrapped) {
    adl_device *sibling = NULL;
    adl_buffer *view = NULL;
    char first = 0;
    STEP(adl_device_sibling(device, &sibling));
    STEP(adl_buffer_share(wrapped.buffer, sibling, &view));
    STEP(adl_write(adl_slice(wrapped, 0, 1), "s"));
    const size_t commands = adl_device_cuda_stream(sibling)->commands;
    STEP(adl_device_follow(sibling, device));
    assert_int_equal(adl_device_cuda_stream(sibling)->commands, commands + 1);
    STEP(adl_read(adl_slice(adl_all(view), 0, 1), &first));
    assert_int_equal(first, 's');
    adl_device_close(sibling);
    adl_buffer_release(view);
}

static void live(void) {
    adl_device *own = NULL, *guest = NULL;
    adl_buffer *wrapped = NULL;
    char *memory = card_allocate(SIZE);
    STEP(adl_device_open(ADL_DEVICE(.selector = "cuda:0"), &own));
    STEP(adl_device_wrap_cuda(adl_device_cuda_stream(own), &guest));
    STEP(adl_buffer_wrap_cuda(guest, memory, ADL_U8, SIZE, &wrapped));
    use_memory(guest, adl_all(wrapped));
    time_a_kernel(guest, adl_all(wrapped));
    use_a_sibling(guest, adl_all(wrapped));

    adl_device_cuda_stream(own)->capturing = true;
    STEP(adl_write(adl_slice(adl_all(wrapped), 0, 9), "captured"));
    adl_device_cuda_stream(own)->capturing = false;
    STEP(adl_device_finish(guest));
    assert_string_equal(memory, "captured");

    adl_device_close(guest);
    adl_device_close(own);
    adl_buffer_release(wrapped);
    card_free(memory);
}

static void a_program_survives_every_fault(void **state) {
    const adl_error fault = *(const adl_error *)*state;
    size_t number = 0;
    do {
        begin_stand_in(NULL);
        disguise.reuses_context = true;
        stand_in.calls_before_fault = ++number;
        stand_in.fault = fault;
        live();
        end_stand_in(NULL);
    } while (stand_in.failed);
    assert_true(number > 100);
    print_message("%zu faults\n", number - 1);
}

static int start_driver(void **state) {
    random_bytes(&(uint64_t){1}, bytes, SIZE);
    begin_stand_in(state);
    adl_device_close(open_card());
    return end_stand_in(state);
}

int main(void) {
    adl_error faults[] = {ADL_CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_UNKNOWN};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_program_survives_every_fault, &faults[0]),
        cmocka_unit_test_prestate(a_program_survives_every_fault, &faults[1]),
    };
    return cmocka_run_group_tests(tests, start_driver, NULL);
}
