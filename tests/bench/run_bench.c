#include "run_bench.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "adl-bench-XXXXXX";

int enter_scratch_folder(void **state) {
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int leave_scratch_folder(void **state) {
    (void)state;
    return chdir("..") == 0 ? run_process(COMMAND("rm", "-r", folder), NULL).exit_code : -1;
}

json_t *saved_results(void) {
    json_t *document;
    assert_ok(document_load("results.json", &document));
    return document;
}

json_t *results_of(const char *const *command, int exit_code) {
    const process child = run_process(command, NULL);
    if (child.exit_code != exit_code) fail_msg("exit code %d: %s", child.exit_code, child.err);
    return saved_results();
}

result find_result(const json_t *document, const char *suite, const char *runner) {
    for (size_t i = 0; i < result_count(document); i++) {
        const result each = result_at(document, i);
        if (strcmp(each.suite, suite) == 0 && strcmp(each.runner, runner) == 0) return each;
    }
    fail_msg("%s has no result for %s", suite, runner);
    return (result){0};
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

const char *text_of_file(const char *path) {
    static char contents[1 << 16];
    FILE *file = fopen(path, "rb");
    contents[file ? fread(contents, 1, sizeof contents - 1, file) : 0] = '\0';
    if (file) fclose(file);
    return contents;
}
