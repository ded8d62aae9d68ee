/* `adl-bench report`: runs each goal's command, and sets the results against the goal. */
#include "child.h"
#include "command.h"
#include "goals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double REPORT_DURATION = 0.1;

enum { MOST_LINES = 128 };

typedef struct report {
    bench *run;
    const command *order;
    launcher children;
    size_t firsts[MOST_LINES + 1]; /* where each goal's results start */
} report;

static json_t *run_apart(const report *r, const goal *line) {
    return run_child(r->children,
                     text_of("--device %zu --duration %g --format json %s",
                             adl_device_describe(r->run->device)->index, r->run->settings.duration,
                             line->arguments),
                     line->environment, line->on_two_cores);
}

static void adopt_results(bench *run, const goal *line, const json_t *document) {
    if (!document && !interrupted())
        document_add_result(run->document, &(result){"report", line->name, "adl", .outcome = ABSENT,
                                                     .note = "its process gave no results"});
    json_object_update(json_object_get(run->document, "peers"), json_object_get(document, "peers"));
    const json_t *device = json_array_get(json_object_get(document, "devices"), 0);
    json_t *devices = json_object_get(run->document, "devices");
    if (device && !json_equal(device, json_array_get(devices, 0)))
        json_array_append_new(devices, json_deep_copy(device));
    for (size_t i = 0; i < result_count(document); i++) {
        result each = result_at(document, i);
        each.setting = line->environment;
        if (strcmp(each.runner, line->rival) != 0 &&
            (each.outcome == WRONG || each.outcome == FAILED))
            run->failed = true;
        document_add_result(run->document, &each);
    }
}

static bool is_asked_for(const report *r, const goal *line) {
    return passes_filter(&r->order->settings, line->name);
}

static adl_status run_goal(const report *r, const goal *line) {
    bench *run = r->run;
    if (!is_asked_for(r, line) || (line->takes_input && !r->order->asked.file_name))
        return ADL_SUCCESS;
    if (line->environment) {
        if (!begin_step(run, line->name)) return ADL_SUCCESS;
        if (line->kind == SECOND_START) json_decref(run_apart(r, line));
        json_t *document = run_apart(r, line);
        adopt_results(run, line, document);
        json_decref(document);
        return ADL_SUCCESS;
    }
    words arguments = {.count = 0};
    command order;
    split_words(&arguments, text_of("--format json %s", line->arguments));
    TRY(parse_command(arguments.count, arguments.list, &order));
    order.asked.rival = line->rival;
    if (line->takes_input) order.asked.file_name = r->order->asked.file_name;
    return run_suites(run, &order);
}

static adl_status run_goals(report *r) {
    for (size_t i = 0; i < GOAL_COUNT; i++) {
        TRY(run_goal(r, &GOALS[i]));
        r->firsts[i + 1] = result_count(r->run->document);
    }
    hide_progress();
    return ADL_SUCCESS;
}

/* A line of the table. */
typedef struct row {
    const goal *line;
    text name;
    result ours, theirs; /* a suite of NULL if it did not run */
    double must;
} row;

static bool is_timed(const result *side) {
    return side->suite && side->outcome == VERIFIED;
}

static double ratio_of(const row *each) {
    return is_timed(&each->ours) && is_timed(&each->theirs)
               ? each->theirs.seconds / each->ours.seconds
               : 0;
}

static size_t list_rows(const report *r, row rows[MOST_LINES]) {
    const bool on_h200 = strstr(adl_device_describe(r->run->device)->name, "H200");
    size_t count = 0;
    for (size_t g = 0; g < GOAL_COUNT; g++) {
        const goal *line = &GOALS[g];
        if (!is_asked_for(r, line)) continue;
        const row blank = {line, text_of("%s", line->name),
                           .must =
                               on_h200 && line->must_on_h200 > 0 ? line->must_on_h200 : line->must};
        rows[count++] = blank;
        for (size_t i = r->firsts[g]; i < r->firsts[g + 1]; i++) {
            const result each = result_at(r->run->document, i);
            const bool is_rival = strcmp(each.runner, line->rival) == 0;
            if (!is_rival && strcmp(each.runner, "copy") == 0) continue;
            if (!is_rival && rows[count - 1].ours.suite) rows[count++] = blank;
            *(is_rival ? &rows[count - 1].theirs : &rows[count - 1].ours) = each;
            if (line->takes_input || strstr(line->arguments, ".."))
                rows[count - 1].name =
                    text_of("%s: %s keys", line->name, size_text(each.size, false).chars);
        }
    }
    return count;
}

static text ratio_text(const goal *line, double ratio, bool measured) {
    if (ratio == 0) return (text){""};
    if (line->kind == SECOND_START)
        return measured ? (text){""} : text_of("under %g ms", 1000 * ratio);
    /* Rounded down, so that a figure just short of its goal never looks equal to it. */
    if (line->kind == SHARE)
        return measured ? text_of("%.1f%%", floor(1000 * ratio) / 10)
                        : text_of("%.0f%%", 100 * ratio);
    return measured ? text_of("%.2f×", floor(100 * ratio) / 100) : text_of("%g×", ratio);
}

static text time_text(const result *side) {
    if (!is_timed(side)) return text_of("%s", side->suite ? OUTCOME_NAMES[side->outcome] : "");
    if (!has_noise(side)) return seconds_text(side->seconds);
    return text_of("%s ± %.1f%%", seconds_text(side->seconds).chars, 100 * side->noise);
}

typedef enum verdict { UNMEASURED, SHORT, MET, AIM_MET, VERDICT_COUNT } verdict;

static verdict verdict_of(const row *each) {
    const double ratio = ratio_of(each);
    if (ratio == 0) return UNMEASURED;
    if (each->line->kind == SECOND_START) return each->ours.seconds < each->must ? MET : SHORT;
    if (ratio < each->must) return SHORT;
    return each->line->aim > 0 && ratio >= each->line->aim ? AIM_MET : MET;
}

/* Text from a driver or a user, with nothing in it that Markdown would act on. */
static void put_markdown(const char *plain) {
    for (; *plain; plain++) printf("%s%c", strchr("\\`*_[]<>|&~", *plain) ? "\\" : "", *plain);
}

static void print_setting(const report *r) {
    const json_t *document = r->run->document, *host = json_object_get(document, "host"), *value;
    size_t i;
    json_array_foreach(json_object_get(document, "devices"), i, value) {
        fputs("- Device: ", stdout);
        put_markdown(text_of("%s (%s, driver %s)", text_field(value, "name").chars,
                             text_field(value, "platform").chars,
                             text_field(value, "driver_version").chars)
                         .chars);
        putchar('\n');
    }
    fputs("- Host: ", stdout);
    put_markdown(text_field(host, json_object_get(host, "cpu") ? "cpu" : "system").chars);
    printf(", %d threads\n- Versions: adl %s",
           (int)json_integer_value(json_object_get(host, "threads")), adl_version());
    const char *name;
    json_object_foreach(json_object_get(document, "peers"), name, value) {
        printf("; %s %s", name, json_string_value(value));
    }
    if (r->order->asked.file_name) {
        fputs("\n- Real file: ", stdout);
        put_markdown(file_title(r->order->asked.file_name).chars);
    }
    puts("\n");
}

static void print_table(const row *rows, size_t count) {
    static const char *const verdicts[] = {"not measured", "**short**", "met", "aim met"};
    size_t tally[VERDICT_COUNT] = {0};
    puts("| Work | adl | Rival | Its time | Ratio | Must reach | Aim | Result |\n"
         "|---|--:|---|--:|--:|--:|--:|---|");
    for (const row *each = rows; each < rows + count; each++) {
        const goal *line = each->line;
        const verdict found = verdict_of(each);
        printf("| %s | %s | %s | %s | %s | %s | %s | %s", each->name.chars,
               time_text(&each->ours).chars, line->rival, time_text(&each->theirs).chars,
               ratio_text(line, ratio_of(each), true).chars,
               ratio_text(line, each->must, false).chars, ratio_text(line, line->aim, false).chars,
               verdicts[found]);
        const result *lacking = is_timed(&each->ours) ? &each->theirs : &each->ours;
        if (found == UNMEASURED && (lacking->suite || line->takes_input)) {
            fputs(": ", stdout);
            put_markdown(lacking->suite ? lacking->note : "give --input FILE");
        }
        puts(" |");
        tally[found]++;
    }
    printf("\nGoals met: %zu of %zu, %zu of them with their aim; short: %zu; not measured: %zu.\n",
           tally[MET] + tally[AIM_MET], count, tally[AIM_MET], tally[SHORT], tally[UNMEASURED]);
    puts(
        "Times are medians from the call to completion, and every result was checked. The ratio is "
        "the rival's time over ours.");
}

static void draw_chart(const report *r, FILE *plot, const row *rows, size_t count) {
    bar *bars = must_allocate(count, sizeof *bars);
    size_t bar_count = 0;
    for (const row *each = rows; each < rows + count; each++) {
        const double ratio = ratio_of(each);
        if (ratio == 0 || each->line->kind == SECOND_START) continue;
        bars[bar_count++] =
            (bar){each->name,
                  text_of("%s %s%s", ratio_text(each->line, ratio, true).chars,
                          each->line->kind == SHARE ? "of " : "", each->line->rival),
                  ratio, each->must};
    }
    plot_ratios(plot,
                text_of("adl's speed against each rival, on %s (the black mark is the goal)",
                        adl_device_describe(r->run->device)->name)
                    .chars,
                bars, bar_count);
    free(bars);
}

/* A dry run first counts the steps, and finds any fault of the input file. */
static adl_status measure_goals(report *r) {
    bench *run = r->run;
    run->settings.only_count = 0; /* it chooses goals here, not tasks */
    if (run->settings.duration < 0) run->settings.duration = REPORT_DURATION;
    TRY(open_device(run, run->settings.device, &run->device));
    run->counting = true;
    TRY(run_goals(r));
    run->counting = false;
    return run_goals(r);
}

adl_status run_report(bench *run, const command *order, char *program, FILE *plot) {
    report r = {run, order, launcher_create(program)};
    const adl_status status = measure_goals(&r);
    launcher_release(r.children);
    TRY(status);

    row *rows = must_allocate(MOST_LINES, sizeof *rows);
    const size_t count = list_rows(&r, rows);
    if (count && order->format == TABLE) {
        print_setting(&r);
        print_table(rows, count);
    }
    if (plot) draw_chart(&r, plot, rows, count);
    free(rows);
    return count ? ADL_SUCCESS
                 : adl_fail(ADL_E_ARGUMENT, "--only: no line of the report has '%s' in its name",
                            order->settings.only[0]);
}
