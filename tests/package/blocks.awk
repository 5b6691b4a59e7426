# Writes each ```c block of the Markdown files to a numbered file in the folder `out`.
/^ *```c *$/ {
    block = sprintf("%s/%03d.c", out, ++count)
    printf "#line %d \"%s\"\n", FNR + 1, FILENAME > block
    next
}
/^ *```/ { if (block) close(block); block = "" }
block { print > block }
