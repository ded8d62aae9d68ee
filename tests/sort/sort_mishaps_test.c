/* What adl-sort says, and what it leaves, when it is misused or something fails. */
#include "shell.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void make_files(size_t lines) {
    write_lines("in", lines, 12, "\0abcdefgh");
    assert_quiet(shell("echo old >out; cp in copy"));
}

static void assert_nothing_changed(void) {
    assert_string_equal(shell("cmp in copy; cat out; ls -A . tmp").out,
                        "old\n.:\ncopy\nin\nout\ntmp\n\ntmp:\n");
}

static void assert_trouble(const char *script, const char *words) {
    const process ran = shell("%s", script);
    if (!strstr(ran.err, words)) fail_msg("%s: \"%s\" is not in \"%s\"", script, words, ran.err);
    assert_matches(ran.err, "^adl-sort: [^\n]+\n$");
    assert_string_equal(ran.out, "");
    assert_int_equal(ran.exit_code, 2);
    assert_nothing_changed();
}

static void refuses_sorts_other_options_by_name(void **state) {
    (void)state;
    for (const char *letter = "bdfghikmnstCMRV"; *letter; letter++) {
        char words[32];
        (void)snprintf(words, sizeof words, "-%c is not supported", *letter);
        assert_command_refused(COMMAND(ADL_SORT_PROGRAM, (char[]){'-', 'r', *letter, 'u', '\0'}),
                               words);
    }
    assert_command_refused(COMMAND(ADL_SORT_PROGRAM, "--parallel=4"),
                           "--parallel is not supported");
    assert_command_refused(COMMAND(ADL_SORT_PROGRAM, "--stable"), "--stable is not supported");
    assert_command_refused(COMMAND(ADL_SORT_PROGRAM, "--check=quiet"), "'quiet' is not supported");
    assert_command_refused(COMMAND(ADL_SORT_PROGRAM, "--key=2,2"), "a field of sort's");
}

static void names_the_fault_of_a_command(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"adl_sort in -o", "-o, --output: a value is missing"},
        {"adl_sort -o --stats in", "-o, --output: a value is missing"},
        {"adl_sort -o out -o copy in", "both 'out' and 'copy'"},
        {"adl_sort --stats=yes in", "--stats: it takes no value"},
        {"adl_sort -S 1,5G in", "'1,5G' is not a size"},
        {"adl_sort -S lots in", "'lots' is not a size"},
        {"adl_sort --type u24 in", "'u24' is not a type"},
        {"adl_sort --type bytes0 in", "needs a length"},
        {"adl_sort --record 8 in", "--record and --key go together"},
        {"adl_sort --record 8 --key u64@1 in", "run past a record of 8"},
        {"adl_sort --record 1M --key u8 in", "is not from 1 to 65536"},
        {"adl_sort --record 8 --type u32 in", "--type is for a file of bare keys"},
        {"adl_sort -z --type u8 in", "-z is for lines"},
        {"adl_sort -c in copy", "-c checks one file"},
        {"adl_sort -c -o out in", "takes no -o"},
        {"adl_sort -o out in 'no\nsuch'", "cannot read 'no?such': No such file"},
        {"adl_sort -o out in tmp", "cannot read 'tmp': Is a directory"},
        {"adl_sort -o out <&-", "cannot read standard input"},
        {"adl_sort -o tmp in", "it is a folder"},
        {"adl_sort -o no/out in", "cannot write 'no/out'"},
        {"adl_sort -o out -S 64K -T no in", "temporary file in 'no'"}};
    make_files(9000);
    for (size_t i = 0; i < LENGTH_OF(cases); i++) assert_trouble(cases[i][0], cases[i][1]);
}

/* With no folder for temporary files, only a size that holds the whole input succeeds. */
static void reads_sizes_as_sort_and_people_write_them(void **state) {
    (void)state;
    make_files(9000);
    assert_quiet(shell("for size in 1024 1M 1m 1MB ' 1 MiB' 0.5G 1048576b 10%% 1Y; do adl_sort -T "
                       "no -S \"$size\" in; done >got;"
                       "adl_sort -T no -S 1M -S 1 in >got; rm got"));
    assert_trouble("adl_sort -T no -S 100 in", "temporary file");
    assert_trouble("adl_sort -T no -S 100000b in", "temporary file");
}

static void a_file_that_ends_inside_a_record_changes_nothing(void **state) {
    (void)state;
    make_files(9000);
    assert_trouble("adl_sort --record 65535 --key u8@0 -o in in", "'in' ends inside a record");
    assert_trouble("head -c 40003 in | adl_sort --type u32 -S 64K -o out",
                   "ends inside a number: its 40003 bytes are 10000 of 4 bytes each, and 3 more");
}

static void a_full_disk_changes_nothing(void **state) {
    (void)state;
    make_files(9000);
    assert_trouble("ulimit -f 20; adl_sort -o out in", "cannot write 'out': File too large");
    assert_trouble("ulimit -f 20; adl_sort -o in in", "cannot write 'in'");
    assert_trouble("ulimit -f 20; adl_sort -S 64K -o out in", "cannot write a temporary file");
    if (access("/dev/full", W_OK) != 0) return;
    assert_trouble("adl_sort in >/dev/full", "cannot write standard output: No space left");
    assert_trouble("adl_sort -S 64K -o /dev/full in", "No space left");
}

static void a_full_disk_changes_nothing_of_a_large_file(void **state) {
    (void)state;
    write_lines("in", 9000, 4000, "\0abcdefgh");
    assert_quiet(shell("echo old >out; cp in copy"));
    assert_trouble("ulimit -f 8000; adl_sort -o out in", "cannot write 'out': File too large");
    assert_trouble("ulimit -f 20000; adl_sort -S 12M -o in in", "cannot write a temporary file");
}

static bool has_draft(void) {
    glob_t found;
    const bool is_there = glob("out.*", 0, NULL, &found) == 0;
    globfree(&found);
    return is_there;
}

/* Lets the program run a moment at a time, until it is writing. False if it ended first. */
static bool stop_while_writing(const process *child) {
    for (int seen = 0; seen < 3; seen = has_draft() ? seen + 1 : 0) {
        kill(child->id, SIGCONT);
        sleep_milliseconds(1);
        kill(child->id, SIGSTOP);
        siginfo_t news;
        assert_int_equal(waitid(P_PID, (id_t)child->id, &news, WSTOPPED | WEXITED | WNOWAIT), 0);
        if (news.si_code != CLD_STOPPED) return false;
    }
    return true;
}

static void ctrl_c_while_writing_changes_nothing(void **state) {
    (void)state;
    make_files(600000);
    signal(SIGINT, SIG_DFL); /* a test that runs in the background has it ignored */
    for (int attempt = 0; attempt < 5; attempt++) {
        process child = start_process(
            COMMAND(ADL_SORT_PROGRAM, "-S", "1M", "-T", "tmp", "-o", "out", "in"), NULL);
        if (stop_while_writing(&child)) {
            kill(child.id, SIGINT);
            kill(child.id, SIGCONT);
        }
        finish_process(&child);
        if (child.exit_code == 0) {
            assert_quiet(shell("echo old >out"));
            continue;
        }
        assert_int_equal(child.exit_code, 128 + SIGINT);
        assert_string_equal(child.err, "adl-sort: interrupted; no file has changed\n");
        assert_nothing_changed();
        return;
    }
    fail_msg("adl-sort was never caught writing");
}

static void shows_progress_only_to_a_terminal(void **state) {
    (void)state;
    write_lines("in", 1000, 20000, "\0ab");
    assert_matches(shell("adl_sort --stats -o out in").err,
                   "^read +[0-9.]+ s\nsort +[0-9.]+ s\nwrite +[0-9.]+ s\ntotal +[0-9.]+ s\n$");

    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int kept_open = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    assert_quiet(
        shell("adl_sort -o out in 2>%s; echo . >%s", ptsname(terminal), ptsname(terminal)));
    char seen[4096] = "";
    for (size_t size = 0; !strstr(seen, ".\r\n");) {
        const ssize_t more = read(terminal, seen + size, sizeof seen - 1 - size);
        assert_true(more > 0);
        size += (size_t)more;
    }
    assert_matches(seen,
                   "^\r\\[#+ *\\] +[0-9]+% reading.* sorting.*100% writing.*\r\033\\[K\\.\r\n$");
    close(kept_open);
    close(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_sorts_other_options_by_name),
        folder_test(names_the_fault_of_a_command),
        folder_test(reads_sizes_as_sort_and_people_write_them),
        folder_test(a_file_that_ends_inside_a_record_changes_nothing),
        folder_test(a_full_disk_changes_nothing),
        folder_test(a_full_disk_changes_nothing_of_a_large_file),
        folder_test(ctrl_c_while_writing_changes_nothing),
        folder_test(shows_progress_only_to_a_terminal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
