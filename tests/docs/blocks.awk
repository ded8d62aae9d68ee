# Writes each C block of the Markdown pages to a file in `folder`, with #line marks that point home.
#
#   N.program.c   a block with main()
#   N.output      the "output" block that follows a program: what it must print
#   N.fragment.c  any other, after names.h; statements are put inside a function

function write_code(    file) {
    blocks++
    if (text ~ /(^|\n)int main\(/) {
        program = folder "/" blocks
        file = program ".program.c"
        printf "%s%s", home, text >file
    } else {
        file = folder "/" blocks ".fragment.c"
        print "#include \"names.h\"" >file
        if (text ~ /(^|\n)(#include|(static )?[a-z_0-9]+ \*?[a-z_0-9]+\()/) {
            printf "%s%s", home, text >file
        } else {
            printf "adl_status fragment(void) {\n%s%sreturn ADL_SUCCESS;\n}\n", home, text >file
        }
    }
    close(file)
}

/^ *```/ && !inside {
    inside = 1
    language = $1
    home = sprintf("#line %d \"%s\"\n", FNR + 1, FILENAME)
    text = ""
    next
}

/^ *```/ {
    inside = 0
    if (language == "```c") write_code()
    if (language == "```output") printf "%s", text >(program ".output")
}

inside { text = text $0 "\n" }
