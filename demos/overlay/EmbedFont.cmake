# cmake -DPATH=a.ttf -DSYMBOL=a -P EmbedFont.cmake writes the font's bytes to a.c.
file(READ "${PATH}" bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE "${SYMBOL}.c" "const unsigned char ${SYMBOL}[] = {${bytes}};\n")
